//! A kernel as code, and the elements that each of its blocks covers.

use crate::scenario::{Dim, FlagWait, ItemSchedule, Kernel};
use crate::text::{Sentence, count, plural};

const AXES: [&str; 3] = ["x", "y", "z"];

/// The kernel and its launch, in CUDA C++.
pub fn code(kernel: &Kernel) -> String {
    let (grid, block) = (kernel.grid().unwrap_or(0.into()), kernel.threads);
    if let Some(work) = &kernel.work {
        return format!("{}\n{}", work.code(), work.launch_code(grid, block));
    }
    let n = kernel
        .items
        .map(|items| items.count)
        .or(kernel.kept_size())
        .unwrap_or(0);
    let (parameters, arguments) = if is_spatial(kernel) {
        let extents: Vec<String> = extents(kernel).iter().map(u64::to_string).collect();
        ("dim3 n", format!("dim3({})", extents.join(", ")))
    } else {
        ("int n", n.to_string())
    };
    let mut settings = vec![
        grid.to_string(),
        block.to_string(),
        kernel.shared_bytes.to_string(),
        format!("stream{}", kernel.stream),
    ];
    settings.truncate(if kernel.stream != 0 {
        4
    } else {
        2 + usize::from(kernel.shared_bytes > 0)
    });
    let body = waiting(kernel)
        .into_iter()
        .chain(body(kernel))
        .map(|line| format!("  {line}\n"))
        .collect::<String>();
    format!(
        "__global__ void kernel(float *a, {parameters}) {{\n{body}}}\nkernel<<<{}>>>(a, {arguments});",
        settings.join(", ")
    )
}

fn waiting(kernel: &Kernel) -> Vec<String> {
    let lines = |wait: FlagWait| {
        vec![
            format!("if (blockIdx.x == {}) flag = 1;", wait.for_block),
            format!("if (blockIdx.x < {}) while (!flag);", wait.blocks),
        ]
    };
    kernel.wait.map(lines).unwrap_or_default()
}

fn body(kernel: &Kernel) -> Vec<String> {
    let lines: &[&str] = match kernel.items.map(|items| items.schedule) {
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
            "int sm = smid(), i;  // reads %smid",
            "while ((i = draw(&next[sm])) < end[sm])",
            "  do_item(a, i);",
        ],
        None if is_spatial(kernel) => return spatial_body(extents(kernel).len()),
        None if dimensions(kernel) > 1 => &[
            "int i = linear_thread_index();",
            "if (i < n)",
            "  a[i] = work(a[i]);",
        ],
        None => &[
            "int i = blockIdx.x * blockDim.x",
            "        + threadIdx.x;",
            "if (i < n) a[i] = work(a[i]);",
        ],
    };
    lines.iter().map(|line| (*line).to_owned()).collect()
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
    axes.iter()
        .flat_map(index)
        .chain([
            format!("if ({})", tests.join(" && ")),
            format!("  work(a, {});", axes.join(", ")),
        ])
        .collect()
}

/// A block's `blockIdx`, its elements, and any threads that have none.
pub fn story(kernel: &Kernel, index: u64) -> Vec<Sentence> {
    let Some(grid) = kernel.grid().filter(|grid| index < grid.count()) else {
        return Vec::new();
    };
    let position = [
        index % grid.x,
        index / grid.x % grid.y,
        index / grid.x / grid.y,
    ];
    let identity = match grid.axes().len() {
        1 => format!("blockIdx.x = {index}"),
        _ => format!(
            "blockIdx = ({}, {}, {})",
            position[0], position[1], position[2]
        ),
    };
    let identity = Sentence::default().code(identity);
    if is_spatial(kernel) {
        let block = [kernel.threads.x, kernel.threads.y, kernel.threads.z];
        let range = |axis: usize| {
            let first = position[axis] * block[axis];
            format!(
                "{} from {} to {}",
                AXES[axis],
                count(first),
                count(first + block[axis] - 1)
            )
        };
        let ranges: Vec<String> = (0..dimensions(kernel)).map(range).collect();
        return vec![identity.text(format!(" covers {}.", ranges.join(", ")))];
    }
    let Some(n) = kernel.kept_size() else {
        return vec![identity];
    };
    let threads = kernel.threads.count();
    let first = index.saturating_mul(threads);
    let busy = n.saturating_sub(first).min(threads);
    let identity = match dimensions(kernel) {
        1 => identity
            .text(", so ")
            .code(format!("i = {index} * {threads} + threadIdx.x")),
        _ => identity,
    };
    let mut story = vec![identity.text(match busy {
        0 => " covers no element.".to_owned(),
        1 => format!(" covers element {}.", count(first)),
        _ => format!(
            " covers elements {} to {}.",
            count(first),
            count(first + busy - 1)
        ),
    })];
    if busy < threads {
        let surplus = Sentence::default()
            .code("if (i < n)")
            .text(" turns away ")
            .strong(plural(threads - busy, "surplus thread"));
        story.push(surplus.text(format!(", since there are only {}.", plural(n, "element"))));
    }
    story
}

fn dimensions(kernel: &Kernel) -> usize {
    kernel
        .threads
        .axes()
        .len()
        .max(kernel.grid().map_or(1, |grid| grid.axes().len()))
}

/// Whether the threads map onto a picture or a volume, rather than a list of `n` elements.
fn is_spatial(kernel: &Kernel) -> bool {
    dimensions(kernel) > 1
        && kernel.problem_size().is_none()
        && kernel.items.is_none()
        && kernel.work.is_none()
}

fn extents(kernel: &Kernel) -> Vec<u64> {
    let (grid, block): (Dim, Dim) = (kernel.grid().unwrap_or(0.into()), kernel.threads);
    let all = [
        grid.x.saturating_mul(block.x),
        grid.y.saturating_mul(block.y),
        grid.z.saturating_mul(block.z),
    ];
    all[..dimensions(kernel)].to_vec()
}
