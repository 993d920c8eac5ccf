//! A kernel as code, and the elements that each of its blocks covers.

mod code;
mod listing;

pub use code::{code, launch};

use blockwave_base::text::{Sentence, count, plural};
use blockwave_scenario::{Dim, Kernel};

const AXES: [&str; 3] = ["x", "y", "z"];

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
