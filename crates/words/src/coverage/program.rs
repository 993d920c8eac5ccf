//! A kernel with all that it needs to run as a whole program.

use blockwave_gpu::SHARED_BYTES_WITHOUT_OPT_IN;
use blockwave_scenario::Kernel;
use blockwave_scenario::work::Work;

use super::code::{code, listing};
use super::{extents, is_spatial};

/// Work items and streams are left out, since they need more than one kernel's code.
pub fn program(kernel: &Kernel) -> String {
    let kernel = Kernel {
        blocks: kernel.grid(),
        items: None,
        stream: 0,
        ..kernel.clone()
    };
    let (listing, code) = (listing(&kernel), code(&kernel));
    let (definition, launch) = code.rsplit_once("\n}\n").unwrap_or_default();
    let arrays: Vec<&str> = (listing.parameters.split(", "))
        .filter_map(|parameter| parameter.strip_prefix("float *"))
        .collect();
    let mut main = Vec::new();
    if !arrays.is_empty() {
        main.push(format!("size_t size = {};", array_length(&kernel)));
    }
    for array in &arrays {
        main.extend([
            format!("float *{array};"),
            format!("cudaMallocManaged(&{array}, size * sizeof(float));"),
            format!("for (size_t i = 0; i < size; i++) {array}[i] = 1;"),
        ]);
    }
    if kernel.shared_bytes > SHARED_BYTES_WITHOUT_OPT_IN {
        main.push(format!(
            "cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {});",
            listing.function, kernel.shared_bytes
        ));
    }
    main.extend(launch.lines().last().map(str::to_owned));
    main.push(r#"printf("The launch: %s\n", cudaGetErrorString(cudaGetLastError()));"#.to_owned());
    main.push("cudaDeviceSynchronize();".to_owned());
    main.extend(
        (arrays.last()).map(|array| format!(r#"printf("{array}[0] = %g\n", {array}[0]);"#)),
    );
    let (helper, main) = (helper(&kernel), main.join("\n  "));
    format!("#include <stdio.h>\n\n{helper}{definition}\n}}\n\nint main() {{\n  {main}\n}}\n")
}

fn array_length(kernel: &Kernel) -> u64 {
    match kernel.work {
        Some(Work::Matmul { n }) => n.saturating_mul(n),
        _ if is_spatial(kernel) => extents(kernel).into_iter().fold(1, u64::saturating_mul),
        _ => kernel.kept_size().unwrap_or(1),
    }
}

/// The `work` that a kernel with a set time calls.
fn helper(kernel: &Kernel) -> String {
    const COMMENT: &str = "// Put your own work here. A block's time now follows from its code.";
    if kernel.work.is_some() {
        return String::new();
    }
    let (heading, body) = match extents(kernel)[..] {
        [width, _] if is_spatial(kernel) => (
            "void work(float *a, int x, int y)",
            format!("a[(size_t)y * {width} + x] += 1;"),
        ),
        [width, height, _] if is_spatial(kernel) => (
            "void work(float *a, int x, int y, int z)",
            format!("a[((size_t)z * {height} + y) * {width} + x] += 1;"),
        ),
        _ => ("float work(float value)", "return value + 1;".to_owned()),
    };
    format!("{COMMENT}\n__device__ {heading} {{\n  {body}\n}}\n\n")
}
