use std::fmt::Write;

use crate::compile;

/// Each program on the lines above its error, which has a caret under its column.
fn report(programs: &[&str]) -> String {
    let mut text = String::new();
    for program in programs {
        let error = compile(program).expect_err(program);
        assert_eq!(
            Some(error.source_line.as_str()),
            program.lines().nth(error.line as usize - 1)
        );
        let shown: Vec<&str> = program.lines().take(error.line as usize).collect();
        let caret = " ".repeat(error.column as usize - 1);
        writeln!(text, "{}\n{caret}^ {}\n", shown.join("\n"), error.message)
            .expect("a string takes any text");
    }
    text
}

#[test]
fn slips_of_the_hand() {
    insta::assert_snapshot!(report(&[
        "int main() {\n  int n = 4\n  return n;\n}",
        "int main() {\n  printf(\"%d\", 1;\n}",
        "int main() {\n  if (1) {\n  return 0;\n}",
        "__global__ void k() {\n  if (1) {\n}\nint main() {}",
        "struct P { int x; }\nint main() {}",
        "int main() { printf(“hi”); }",
        "int main() { printf(\"hi); }",
        "int main() { /* to do }",
        "int main() { float x = 2f; }",
        "__global__ void k(int *a) { a[threadidx.x] = 1; }",
        "int main() { int *a; cudaMaloc(&a, 4); }",
        "#include <iostream>\nint main() { cout << 1; }",
        "int main() { int n; int n; }",
        "int main() { if (1); return 0; else return 1; }",
        "#define TWICE(x) (2 * (x))\nint main() { return TWICE(1, 2); }",
        "#ifdef FAST\nint main() {}",
        "#include \"mine.h\"\nint main() {}",
        "void f();\nint main() { f(); }",
        "__global__ void k() {}",
    ]));
}

#[test]
fn wrong_types() {
    insta::assert_snapshot!(report(&[
        "int main() { float *a = malloc(4); }",
        "void f(int *p) {}\nint main() { int n; f(n); }",
        "void f(int a, int b) {}\nint main() { f(1); }",
        "struct P { int x; };\nint main() { P *p; return p.x; }",
        "struct P { int x; };\nint main() { P p; return p.y; }",
        "int main() { float x = 1; return x % 2; }",
        "int main() { int a[4]; return a[1.5]; }",
        "int main() { const int n = 1; n = 2; }",
        "int main() { int a[2] = {1, 2, 3}; }",
        "void f(long) {}\nvoid f(float) {}\nint main() { f(1); }",
        "#include <string>\nint main() { std::string s; printf(\"%s\", s); }",
        "template <int N> void f() {}\nint main(int n, char **) { f<n>(); }",
        "int main() { int n = 1; return [] { return n; }(); }",
    ]));
}

#[test]
fn code_on_the_wrong_side() {
    insta::assert_snapshot!(report(&[
        "__global__ void k() {}\nint main() { k(); }",
        "void k() {}\nint main() { k<<<1, 1>>>(); }",
        "__global__ void k() {}\nint main() { k<<<1>>>(); }",
        "__global__ int k() { return 1; }",
        "void k(int *a) { a[threadIdx.x] = 1; }",
        "int twice(int n) { return 2 * n; }\n__global__ void k(int *a) { *a = twice(1); }",
        "__device__ int one() { return 1; }\nint main() { return one(); }",
        "__global__ void k(int *a) { *a = rand(); }",
        "int n = 4;\n__global__ void k(int *a) { *a = n; }",
        "__global__ void k(int n) { __shared__ float s[n]; }",
        "__global__ void k() { __shared__ int total = 0; }",
        "__global__ void k() { __shared__ float s[20000]; s[0] = 1; }\nint main() { k<<<1, 1>>>(); }",
    ]));
}

#[test]
fn valid_cuda_that_is_unsupported_is_named_so() {
    let programs = [
        "struct Shape { virtual float area(); };",
        "struct Flags { unsigned ready : 1; };",
        "struct A {}; struct B {}; struct C : A, B {};",
        "#include <thrust/device_vector.h>",
        "__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }",
        "__global__ void k(int a) { asm(\"add.s32 %0, %0, 1;\" : \"+r\"(a)); }",
        "int main() { cudaGraphAddKernelNode(); }",
        "#pragma pack(1)",
    ];
    assert!(
        programs
            .iter()
            .all(|it| compile(it).is_err_and(|error| error.is_unsupported))
    );
    insta::assert_snapshot!(report(&programs));
}
