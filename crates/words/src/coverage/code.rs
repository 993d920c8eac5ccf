//! A kernel and its launch in CUDA C++, right for its shape and size.

use blockwave_gpu::SHARED_BYTES_WITHOUT_OPT_IN;
use blockwave_scenario::{Dim, ItemSchedule, Kernel};

use super::listing::Listing;
use super::{AXES, dimensions, extents, is_spatial};

/// Lines are kept short enough for the page's inspector.
const WIDEST_LINE: usize = 41;

pub fn code(kernel: &Kernel) -> String {
    let Listing {
        function,
        parameters,
        arguments,
        body,
    } = listing(kernel);
    let has_index = kernel.items.is_none() && !is_spatial(kernel) && !body.is_empty();
    let index = if has_index { index(kernel) } else { Vec::new() };
    let lines = [shared(kernel), waiting(kernel), index, body].concat();
    let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
    let mut heading = format!("__global__ void {function}({parameters}) {{");
    if heading.len() > WIDEST_LINE {
        heading = format!("__global__ void {function}(\n  {parameters}\n) {{");
    }
    let flag = kernel.wait.map_or("", |_| "__device__ int flag = 0;\n");
    let (opt_in, launch) = (opt_in(kernel), launch(kernel));
    let code = format!("{flag}{heading}\n{body}}}\n{opt_in}{launch}({arguments});");
    let threads = grid(kernel).count().saturating_mul(kernel.threads.count());
    if threads > i32::MAX as u64 {
        // An int can't count that far.
        return code
            .replace("int i = ", "size_t i = (size_t)")
            .replace("int n", "size_t n");
    }
    code
}

/// Such as `kernel<<<72, 256>>>`.
pub fn launch(kernel: &Kernel) -> String {
    let dynamic_bytes =
        Some(kernel.shared_bytes).filter(|bytes| *bytes > SHARED_BYTES_WITHOUT_OPT_IN);
    let rest = match (dynamic_bytes, kernel.stream) {
        (None, 0) => String::new(),
        (Some(bytes), 0) => format!(", {bytes}"),
        (bytes, stream) => format!(", {}, stream{stream}", bytes.unwrap_or(0)),
    };
    format!(
        "{}<<<{}, {}{rest}>>>",
        listing(kernel).function,
        grid(kernel),
        kernel.threads
    )
}

fn grid(kernel: &Kernel) -> Dim {
    kernel.grid().unwrap_or(0.into())
}

pub(super) fn listing(kernel: &Kernel) -> Listing {
    kernel
        .work
        .as_ref()
        .map_or_else(|| timed_listing(kernel), Listing::of)
}

fn timed_listing(kernel: &Kernel) -> Listing {
    if is_spatial(kernel) {
        let extents: Vec<String> = extents(kernel).iter().map(u64::to_string).collect();
        let arguments = format!("a, dim3({})", extents.join(", "));
        return Listing {
            body: spatial_body(extents.len()),
            ..Listing::new("kernel", "float *a, dim3 n", arguments, &[])
        };
    }
    let body: &[&str] = match kernel.items.map(|items| items.schedule) {
        None => &["if (i < n) a[i] = work(a[i]);"],
        Some(ItemSchedule::BlockPerItem) => &["do_item(a, blockIdx.x);"],
        Some(ItemSchedule::Stride) => &[
            "for (int i = blockIdx.x; i < n;",
            "     i += gridDim.x)",
            "  do_item(a, i);",
        ],
        Some(ItemSchedule::Atomic) => &[
            "// One atomicAdd for the whole block",
            "for (int i; (i = draw(&next)) < n;)",
            "  do_item(a, i);",
        ],
        Some(ItemSchedule::PerSm) => &[
            "// SM ids can have gaps, and can change",
            "int sm = smid(), i;  // reads %smid",
            "while ((i = draw(&next[sm])) < end[sm])",
            "  do_item(a, i);",
        ],
    };
    let n = kernel
        .items
        .map(|items| items.count)
        .or(kernel.kept_size())
        .unwrap_or(0);
    Listing::new("kernel", "float *a, int n", format!("a, {n}"), body)
}

fn shared(kernel: &Kernel) -> Vec<String> {
    match kernel.shared_bytes {
        0 => Vec::new(),
        bytes @ ..=SHARED_BYTES_WITHOUT_OPT_IN => vec![format!("__shared__ char tile[{bytes}];")],
        _ => vec!["extern __shared__ char tile[];".to_owned()],
    }
}

/// As a comment, since the call's attribute has a name that is wider than a line.
fn opt_in(kernel: &Kernel) -> &'static str {
    match kernel.shared_bytes {
        ..=SHARED_BYTES_WITHOUT_OPT_IN => "",
        _ => "// First opt in to this much shared\n// memory, with cudaFuncSetAttribute\n",
    }
}

/// With atomics, since a compiler may read a plain variable once and then spin on its copy. The
/// flag is set first, so that no lane waits for another of its own warp.
fn waiting(kernel: &Kernel) -> Vec<String> {
    let Some(wait) = kernel.wait else {
        return Vec::new();
    };
    let grid = grid(kernel);
    let (mut lines, block) = match grid.axes().len() {
        1 => (Vec::new(), "blockIdx.x"),
        _ => (flattened("me", "blockIdx", "gridDim", grid), "me"),
    };
    lines.extend([
        format!("if ({block} == {})", wait.for_block),
        "  atomicExch(&flag, 1);".to_owned(),
        format!("if ({block} < {})", wait.blocks),
        "  while (atomicAdd(&flag, 0) == 0) {}".to_owned(),
    ]);
    lines
}

/// Gives each thread of the grid its own `i`.
fn index(kernel: &Kernel) -> Vec<String> {
    if dimensions(kernel) == 1 {
        return vec![
            "int i = blockIdx.x * blockDim.x".to_owned(),
            "        + threadIdx.x;".to_owned(),
        ];
    }
    [
        flattened("blk", "blockIdx", "gridDim", grid(kernel)),
        flattened("thr", "threadIdx", "blockDim", kernel.threads),
        vec![format!("int i = blk * {} + thr;", kernel.threads.count())],
    ]
    .concat()
}

fn flattened(name: &str, index: &str, size: &str, shape: Dim) -> Vec<String> {
    match shape.axes().len() {
        1 => vec![format!("int {name} = {index}.x;")],
        2 => vec![
            format!("int {name} = {index}.y * {size}.x"),
            format!("        + {index}.x;"),
        ],
        _ => vec![
            format!("int {name} = ({index}.z * {size}.y"),
            format!("  + {index}.y) * {size}.x"),
            format!("  + {index}.x;"),
        ],
    }
}

fn spatial_body(dimensions: usize) -> Vec<String> {
    let axes = &AXES[..dimensions];
    let tests: Vec<String> = axes
        .iter()
        .map(|axis| format!("{axis} < n.{axis}"))
        .collect();
    let index = |axis: &&str| {
        [
            format!("int {axis} = blockIdx.{axis} * blockDim.{axis}"),
            format!("        + threadIdx.{axis};"),
        ]
    };
    let guarded = [
        format!("if ({})", tests.join(" && ")),
        format!("  work(a, {});", axes.join(", ")),
    ];
    axes.iter().flat_map(index).chain(guarded).collect()
}
