//! What a program is given: its GPU, arguments, input and files.

use blockwave_runtime::{File, Setup};

use crate::{clean, compile, h100, on, read, run, run_with};

#[test]
fn a_program_sees_the_sms_that_mps_gives_it() {
    let source = r#"int main() {
          cudaDeviceProp p;
          cudaGetDeviceProperties(&p, 0);
          printf("%d", p.multiProcessorCount);
        }"#;
    let mps_percent = Some(25.0);
    assert_eq!(
        clean(run_with(
            source,
            Setup {
                mps_percent,
                ..on("v100")
            }
        )),
        "20"
    );
}

#[test]
fn an_allocation_must_fit_the_gpu_and_costs_nothing_until_it_is_used() {
    let source = r#"int main() {
          char *first, *second;
          printf("%d ", cudaMalloc(&first, 50ul << 30));
          printf("%d ", cudaMemset(first, 1, 50ul << 30));
          printf("%d ", cudaMalloc(&second, 50ul << 30));
          cudaFree(first);
          printf("%d", cudaMalloc(&second, 50ul << 30));
        }"#;
    assert_eq!(clean(run(source)), "0 0 2 0");
}

#[test]
fn arguments_input_and_files() {
    let source = r#"int main(int argc, char **argv) {
          int a, b;
          scanf("%d", &a);
          fscanf(fopen(argv[1], "r"), "%d", &b);
          fprintf(fopen("sum.txt", "w"), "%d", a + b);
          printf("%d %d", argc, fopen("Cargo.toml", "r") == NULL);
        }"#;
    let file = |name: &str, text: &str| File {
        name: name.to_owned(),
        bytes: text.into(),
    };
    let setup = Setup {
        arguments: vec!["../data/b.txt".to_owned()],
        stdin: b"40\n".to_vec(),
        files: vec![file("b.txt", "2")],
        ..h100()
    };
    let report = run_with(source, setup);
    assert_eq!(report.files_written, [file("sum.txt", "42")]);
    assert!(report.notes[0].contains("Cargo.toml"));
    assert_eq!(clean(report), "2 1");
}

#[test]
fn the_rarer_calls_do_what_they_say() {
    assert_eq!(clean(run(&read("tests/programs/rarer_calls.cu"))), "7");
}

#[test]
fn what_is_lacking_is_refused_by_name() {
    let cases = [
        ("#include <thrust/device_vector.h>", "Thrust"),
        ("#include <mma.h>", "Tensor cores"),
        ("cudaTextureObject_t image;", "Textures"),
        ("void f() { cudaGraphAddKernelNode(); }", "node by node"),
        (
            "#include <curand_kernel.h>\ncurandStatePhilox4_32_10_t state;",
            "XORWOW",
        ),
    ];
    for (source, name) in cases {
        let error = compile(&format!("{source}\nint main() {{}}"), &h100()).unwrap_err();
        assert!(
            error.is_unsupported && error.message.contains(name),
            "{error}"
        );
    }
}
