//! Launches in CUDA and in Python: what is certain is worked out, and nothing else.

use blockwave_formats::paste::Reading;

fn read(code: &str) -> Reading {
    Reading::of(code.as_bytes()).unwrap_or_else(|error| panic!("{code}: {error}"))
}

/// Such as `4x2/32 ?/64`: each launch's grid and block.
fn launches(code: &str) -> String {
    let kernels = read(code).paste.kernels;
    let each = kernels.iter().map(|kernel| {
        let shapes = [kernel.blocks, kernel.threads].map(|shape| match shape {
            Some(shape) => shape
                .axes()
                .iter()
                .map(u64::to_string)
                .collect::<Vec<_>>()
                .join("x"),
            None => "?".to_owned(),
        });
        shapes.join("/")
    });
    each.collect::<Vec<_>>().join(" ")
}

fn check(cases: &[(&str, &str)]) {
    let wrong: Vec<_> = cases
        .iter()
        .map(|&(code, wanted)| (code, wanted, launches(code)))
        .filter(|it| it.1 != it.2)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn cuda_is_worked_out_as_a_compiler_would() {
    check(&[
        ("int x, y; x = y = 1 << 3; k<<<x, y>>>();", "8/8"),
        (
            "int main(int c, char *v[]) { int n = c > 1 ? std::stoi(v[1]) : 9; k<<<n, 1>>>(); }",
            "9/1",
        ),
        (
            "#define UP(a, b) (((a) + (b) - 1) / (b))\nk<<<UP(1000, 64), 64>>>(x);",
            "16/64",
        ),
        (
            "#include \"mine.h\"\n#if 0\n#define T 1\n#else\n#define T 96\n#endif\nk<<<2, T>>>();",
            "2/96",
        ),
        (
            "enum { T = 128 }; using u = unsigned; u n = 1e4; k<<<n / T, T>>>();",
            "78/128",
        ),
        (
            "int main() { k<<<up(1000, 64), 64>>>(); }\nint up(int a, int b) { return (a + b - 1) / b; }",
            "16/64",
        ),
        (
            "template <class T> T up(T a, T b) { return (a + b - 1) / b; } void f() { k<<<up(65, 64), 64>>>(); }",
            "2/64",
        ),
        (
            "int n = 5000; k<<<std::min(n, 32), (int)std::ceil(n / 100.0f)>>>(); k<<<min(n, 7), max(n >> 8, 1)>>>();",
            "32/50 7/19",
        ),
        (
            "namespace c { constexpr int T = 64; } void f() { k<<<1, c::T>>>(); }",
            "1/64",
        ),
        (
            "int n = 8; k<<<n, 1>>>(); n *= 2; k<<<n, 1>>>(); n++; k<<<n, 1>>>();",
            "8/1 16/1 17/1",
        ),
        (
            "dim3 g(2, 3), h = g; h.y += 1; g = dim3(h.y); k<<<g, h>>>();",
            "4/2x4",
        ),
        ("int t = 1; { int t = 2; t = 3; } k<<<t, 1>>>();", "1/1"),
        ("int n = 4, t = other(), m = n + 1; k<<<m, t>>>();", "5/?"),
        (
            "int t = 2048; if (t > 1024) t = 1024; else t = 1; k<<<1, t>>>();",
            "1/1024",
        ),
        (
            "int N = 7; int main(int argc, char **argv) { if (argc > 1) N = atoi(argv[1]); k<<<N, 1>>>(); }",
            "7/1",
        ),
        (
            "int g = 3; for (int i = 0; i < 9; i++) { int b = 2 * g; k<<<g, b>>>(i); }",
            "3/6",
        ),
        (
            "int g = 3; bench([&] { k<<<g, 32>>>(); }); k<<<g, 64>>>();",
            "3/32 3/64",
        ),
        (
            "It's slow (why?\nint n = 512;\nand then: k<<<n / 4, 4>>>(x) from src/*.cu",
            "128/4",
        ),
        ("```cpp\nconst int n = 512;\nk<<<n, 4>>>(x);\n```", "512/4"),
        (
            "int main() {\n int n = 6;\n if (ok) {\n k<<<n, 4>>>(x);",
            "6/4",
        ),
        (
            "dim3 g(5); CHECK(cudaLaunchKernel((void *)k, g, dim3(8, 8), args, 0, 0));",
            "5/8x8",
        ),
    ]);
}

#[test]
fn what_may_have_changed_stays_unknown() {
    for code in [
        "const int n = 4; void f(int n) { k<<<n, 1>>>(); }",
        "const int n = 4; template <int n> void f() { k<<<n, 1>>>(); }",
        "const int n = 4; void f() { Index n = count(); k<<<n, 1>>>(); }",
        "int n = 4; void parse() { n = 9; } int main() { parse(); k<<<n, 1>>>(); }",
        "int n; int main() { n = 4; parse(); k<<<n, 1>>>(); } void parse() { n = 9; }",
        "void load(int &size); int n = 4; load(n); k<<<n, 1>>>();",
        "int n = 4; std::cin >> n; k<<<n, 1>>>();",
        "int n = 4; scanf(\"%d\", &n); k<<<n, 1>>>();",
        "int n = 4; int &same = n; same = 5; k<<<n, 1>>>();",
        "int n = 4; while (more()) { k<<<n, 1>>>(); n /= 2; }",
        "int n = 4; do { k<<<n, 1>>>(); } while (--n);",
        "int n = 4; switch (mode) { case 0: n = 5; break; case 1: k<<<n, 1>>>(); }",
        "int n = 4; for (int n : sizes) k<<<n, 1>>>();",
        "dim3 n(4); n.x = width(); k<<<n, 1>>>();",
        "void f() { static int n = 4; k<<<n, 1>>>(); n++; }",
        "int n = 4; if (small) goto run; n = 8; run: k<<<n, 1>>>();",
        "int n = 4; again: k<<<n, 1>>>(); n /= 2; if (n) goto again;",
        "struct S { int n = 4; S(int x) : n(x) {} void go() { k<<<n, 1>>>(); } };",
        "const int n = 4; struct S { void go() { k<<<n, 1>>>(); } int n; };",
        "int n = 4; std::tie(g, n) = sizes(); k<<<n, 1>>>();",
        "const int n = 4; void f() { auto [g, n] = sizes(); k<<<n, 1>>>(); }",
        "int n = rand(); k<<<n, 1>>>();",
        "extern const int n; k<<<n, 1>>>();",
        "int forever(int x) { return forever(x); } int n = forever(1); k<<<n, 1>>>();",
    ] {
        assert_eq!(launches(code), "?/1", "{code}");
    }
}

#[test]
fn streams_are_numbered_by_first_use() {
    let code = "cudaStream_t zero = 0, s[2]; k<<<1, 1, 0, s[1]>>>(); k<<<1, 1, 0, zero>>>(); k<<<1, 1, 0, s[0]>>>();
        k<<<1, 1, 0, s[2 - 1]>>>(); k<<<1, 1, 0, NULL>>>(); for (int i = 0; i < 2; i++) k<<<1, 1, 0, s[i]>>>();";
    let streams: Vec<_> = read(code).details.iter().map(|it| it.stream).collect();
    assert_eq!(streams, [Some(1), Some(0), Some(2), Some(1), Some(0), None]);
    for code in [
        "cudaStreamCreate(&s); k<<<1, 1, 0, s>>>(); auto t = s; k<<<1, 1, 0, t>>>();
         cudaStreamCreate(&s); k<<<1, 1, 0, s>>>(); k<<<1, 1, 0, cudaStreamLegacy>>>();",
        "k[1, 1, s](x)\nf(x, block=(1, 1, 1), grid=(1, 1), stream=s)\nk[1, 1, t](x)\nk[1, 1, cuda.default_stream()](x)",
    ] {
        let streams: Vec<_> = read(code).details.iter().map(|it| it.stream).collect();
        assert_eq!(streams, [1, 1, 2, 0].map(Some), "{code}");
    }
}

#[test]
fn notes_say_what_was_assumed_or_passed_over() {
    for (code, note) in [
        (
            "int main(int argc, char **argv) { k<<<argc, 1>>>(); }",
            "without arguments",
        ),
        (
            "k<<<1, 32, 72 * 1024>>>();",
            "k asks for 72 KiB of shared memory",
        ),
        ("while (go) k<<<1, 1>>>();", "in a loop"),
        ("k<<<1, 1>>>();\nk<<<1>>>();", "on line 2 was passed over"),
        (
            "k<<<1, 1>>>();\n#ifdef GPU\nk<<<2, 1>>>();\n#endif",
            "on line 3 was passed over",
        ),
        ("nvcc -DN=4 a.cu\nk<<<1, 1>>>();", "-D options"),
        (
            "k<<<1, 1>>>(); _CudaDeviceProperties(name='MI250X', major=9, minor=0, gcnArchName='gfx90a')",
            "AMD GPU",
        ),
        (
            "k<<<1, 1>>>(); cudaLaunchKernelEx(&config, k);",
            "cudaLaunchKernelEx",
        ),
        (
            "k<<<1, 1>>>();\nptxas info : Compiling entry function 'cut' for 'sm_80'",
            "its registers is missing",
        ),
    ] {
        let notes = read(code).paste.notes;
        assert!(
            notes.iter().any(|it| it.contains(note)),
            "{code}: {notes:?}"
        );
    }
    let opted_in = "cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, 73728); k<<<1, 32, 73728>>>();";
    assert_eq!(read(opted_in).paste.notes, [""; 0]);
}

#[test]
fn deep_nesting_fits_an_ordinary_stack() {
    for (open, close) in [
        ("(", ")"),
        ("{", "}"),
        ("if (a) ", ""),
        ("f([&] {", "});"),
        ("-", ""),
        ("F(", ")"),
    ] {
        let [open, close] = [open, close].map(|it| it.repeat(3000));
        for code in [
            format!("{open} k<<<1, 2>>>(); {close}"),
            format!("k[1, 2](); int n = {open}1{close}; k<<<n, 2>>>();"),
        ] {
            let said = Reading::of(format!("#define F(x) x\n{code}").as_bytes())
                .map(|it| it.paste.kernels.len());
            assert!(said.map_or_else(
                |it| it.to_string().contains("too deeply nested"),
                |kernels| kernels > 0
            ));
        }
    }
}

#[test]
fn python_launches_are_worked_out_or_left_open() {
    check(&[
        (
            "n = 10_000\nt = 256\nadd[(n + t - 1) // t, t](a, b)",
            "40/256",
        ),
        (
            "a = np.zeros((30, 50))\nd = cuda.to_device(a)\nh, w = d.shape\nk[(h // 8, -(-w // 8)), (8, 8)](d)",
            "3x7/8x8",
        ),
        (
            "a = np.arange(2**10).astype(np.float32)\na[0] = 1\nk[a.size // 32, 32](a)",
            "32/32",
        ),
        ("n = 4\ndef run(n):\n    k[n, 1](x)\nk[n, 2](x)", "?/1 4/2"),
        ("n = 4\nif big:\n    n = 8\nk[n, 1](x)", "?/1"),
        ("n = 4\nwhile n:\n    k[n, 1](x)\n    n -= 1", "?/1"),
        ("n = 4\nfor n in sizes:\n    k[n, 1](x)", "?/1"),
        ("n = 4\nn = 1 + n if big else 2\nk[n / 8, 1](x)", "?/1"),
        (
            "import triton\nx = torch.rand(5000, device='cuda')\ngrid = lambda m: (triton.cdiv(x.numel(), m['B']),)\nk[grid](x, B=1024)",
            "5/128",
        ),
        (
            "@triton.autotune(configs=c)\ndef k(x): pass\nk[(8, 2)](x)",
            "8x2/?",
        ),
        (
            "k = cp.RawKernel(code, 'add')\nk(grid=(5,), block=(8, 4), args=(x,))",
            "5/8x4",
        ),
        (
            "f = mod.get_function('f')\nf(a, block=(4, 4, 1), grid=(2, 1))",
            "2/4x4",
        ),
        (
            "f = mod.get_function('f')\nf(np.int32(400), a, block=(400, 1, 1))",
            "1/400",
        ),
        (
            "mod.get_function('g')(a, block=(40, 1, 1))\nf.prepared_call((3, 1), (64, 1, 1), d)",
            "1/40 3/64",
        ),
    ]);
    assert!(Reading::of(b"See [Lee, 2020](page), ops[0,1](x) and handlers[i](event).").is_err());
}
