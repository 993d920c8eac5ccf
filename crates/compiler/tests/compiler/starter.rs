use blockwave_compiler::starter_main;

use crate::{OPTIONS, compile, file};

#[test]
fn a_lone_kernel_gets_a_main_that_compiles() {
    for kernel in [
        "__global__ void add(const float *a, float *c, float scale, int n) { c[threadIdx.x] = a[n] * scale; }",
        "__global__ void blur(unsigned char *out, int size, int) { out[threadIdx.y] = size; }",
        "struct P { float x; };\n__global__ void move(P *p, P by, void *blocks, bool flag, int **rows) { p->x += by.x; }",
    ] {
        let main = starter_main(&file("main.cu", kernel), &OPTIONS).expect(kernel);
        let program = compile(&format!("{kernel}{main}")).expect(&main);
        assert_eq!(
            program
                .callables
                .iter()
                .filter(|it| it.kernel.is_some())
                .count(),
            1
        );
    }
}

#[test]
fn other_source_gets_none() {
    for text in [
        "__global__ void k() {}\nint main() {}",
        "void f() {}",
        "__global__ void k() { oops; }",
    ] {
        assert_eq!(starter_main(&file("main.cu", text), &OPTIONS), None);
    }
}
