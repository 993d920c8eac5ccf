use crate::compile;

fn assert_refused(program: &str, reason: &str) {
    let error = compile(program).expect_err("it is past a limit");
    assert!(error.message.contains(reason), "{error}");
    assert_eq!(
        error.file == "main.cu",
        !program.contains("itself.h"),
        "{error}"
    );
}

#[test]
fn deep_nesting_ends_with_an_error() {
    const DEPTH: usize = 5_000;
    let nested = |open: &str, middle: &str, close: &str| {
        [&open.repeat(DEPTH), middle, &close.repeat(DEPTH)].concat()
    };
    for body in [
        nested("(", "1", ")") + ";",
        nested("{", "", "}"),
        nested("if (n) ", ";", ""),
        nested("!", "n;", ""),
        nested("(int)", "n;", ""),
        nested("n = ", "n;", ""),
        nested("n ? n : ", "n;", ""),
        nested("[] {", "", "};"),
        format!("int a{};", nested("[1]", "", "")),
        format!("int a = {};", nested("{", "1", "}")),
    ] {
        assert_refused(
            &format!("int main(int n, char **) {{ {body} }}"),
            "nested too deeply",
        );
    }
    assert_refused(&nested("namespace a {", "", "}"), "nested too deeply");
    assert_refused(&nested("struct {", "", "} a;"), "nested too deeply");
    assert_refused(
        &format!("#if {}\n#endif", nested("(", "1", ")")),
        "nested too deeply",
    );
    assert_refused(
        &format!(
            "#define F(x) x\nint n = {};",
            ["F(".repeat(500), "1".into(), ")".repeat(500)].concat()
        ),
        "nested too deeply",
    );
    assert_refused(
        &format!(
            "int main(int n, char **) {{ return {}; }}",
            nested("n + ", "n", "")
        ),
        "too long",
    );
}

#[test]
fn exploding_macros_and_headers_end_with_an_error() {
    let doubling = |twice: &str| {
        (1..60)
            .map(|level| {
                format!(
                    "#define M{level} {}\n",
                    twice.replace('@', &format!("M{}", level - 1))
                )
            })
            .collect::<String>()
    };
    assert_refused(
        &format!("#define M0 1\n{}int a[] = {{M59}};", doubling("@, @")),
        "too large",
    );
    assert_refused(
        &format!(
            "#define M0 a\n#define GLUE(x) x##x\n#define TWICE(x) GLUE(x)\n{}int M59;",
            doubling("TWICE(@)")
        ),
        "too large",
    );
    assert_refused("#include \"itself.h\"", "without end");
}

#[test]
fn exploding_templates_and_constants_end_with_an_error() {
    assert_refused(
        "template <int N> struct S { enum { value = S<N + 1>::value }; };\nint n = S<0>::value;",
        "nested too deeply",
    );
    assert_refused(
        "template <long N> void f() { f<2 * N>(); f<2 * N + 1>(); }\nint main() { f<1>(); }",
        "without end",
    );
    assert_refused(
        "constexpr int f(int n) { return f(n + 1); }\nint a[f(0)];",
        "must be known when compiling",
    );
    assert_refused(
        "constexpr int f() { for (;;) {} }\nint a[f()];",
        "must be known when compiling",
    );
    assert_refused("int a[1L << 40][1L << 40];", "too large");
}

#[test]
fn inlining_has_a_limit_that_no_program_notices() {
    let calls: String = (1..40)
        .map(|level| {
            format!(
                "__device__ int f{level}(int n) {{ return f{0}(n) + f{0}(n + 1); }}\n",
                level - 1
            )
        })
        .collect();
    let program = format!(
        "__device__ int f0(int n) {{ return n; }}\n{calls}__global__ void k(int *a) {{ *a = f39(*a); }}\nint main() {{ k<<<1, 1>>>(0); }}"
    );
    assert!(compile(&program).expect("it compiles").code.len() < 500_000);
}
