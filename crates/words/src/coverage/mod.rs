//! A kernel as code, and the elements that each of its blocks covers.

mod code;
mod listing;
mod program;
mod tiling;

pub use code::{code, launch};
pub use program::program;
pub use tiling::Tiling;

use blockwave_base::text::{Sentence, count, plural};
use blockwave_scenario::Kernel;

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
        return spatial_story(kernel, position, identity);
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

fn spatial_story(kernel: &Kernel, position: [u64; 3], identity: Sentence) -> Vec<Sentence> {
    let block = [kernel.threads.x, kernel.threads.y, kernel.threads.z];
    let covered = |(axis, extent): (usize, u64)| {
        let first = position[axis] * block[axis];
        first..extent.min(first + block[axis]).max(first)
    };
    let ranges: Vec<_> = extents(kernel)
        .into_iter()
        .enumerate()
        .map(covered)
        .collect();
    let busy: u64 = ranges.iter().map(|range| range.end - range.start).product();
    if busy == 0 {
        return vec![identity.text(" lies outside the image, and covers no element.")];
    }
    let words: Vec<String> = (AXES.iter().zip(ranges))
        .map(|(axis, range)| {
            format!(
                "{axis} from {} to {}",
                count(range.start),
                count(range.end - 1)
            )
        })
        .collect();
    let mut story = vec![identity.text(format!(" covers {}.", words.join(", ")))];
    if let idle @ 1.. = kernel.threads.count() - busy {
        let lead = Sentence::new("The block hangs over the edge of the image, so it has ");
        story.push(lead.strong(plural(idle, "idle thread")).text("."));
    }
    story
}

fn dimensions(kernel: &Kernel) -> usize {
    kernel
        .threads
        .axes()
        .len()
        .max(kernel.grid().map_or(1, |grid| grid.axes().len()))
        .max(kernel.image.map_or(1, |image| image.axes().len()))
}

/// Whether the threads map onto a picture or a volume, rather than a list of `n` elements.
fn is_spatial(kernel: &Kernel) -> bool {
    dimensions(kernel) > 1
        && kernel.elements.is_none()
        && kernel.items.is_none()
        && kernel.work.is_none()
}

fn extents(kernel: &Kernel) -> Vec<u64> {
    let whole = kernel.grid().unwrap_or(0.into()).times(kernel.threads);
    let extent = kernel.image.unwrap_or(whole);
    [extent.x, extent.y, extent.z][..dimensions(kernel)].to_vec()
}
