//! How a grid lies over its data, and which threads hang over the edge.

use blockwave_base::text::{Sentence, count, plural};
use blockwave_gpu::WARP_SIZE;
use blockwave_scenario::{Dim, Kernel};

use super::{dimensions, is_spatial};

/// Each along x, y and z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiling {
    pub data: [u64; 3],
    pub block: [u64; 3],
    pub grid: [u64; 3],
    axes: usize,
}

impl Tiling {
    /// For a launch that CUDA accepts. `None` unless it has an image or several axes.
    pub fn of(kernel: &Kernel) -> Option<Self> {
        let (grid, along) = (kernel.grid()?, |dim: Dim| [dim.x, dim.y, dim.z]);
        let whole = grid.times(kernel.threads);
        (whole.count() > 0 && (kernel.image.is_some() || is_spatial(kernel))).then(|| Self {
            data: along(kernel.image.unwrap_or(whole)),
            block: along(kernel.threads),
            grid: along(grid),
            axes: dimensions(kernel),
        })
    }

    /// How many of a block's threads along an axis have an element, at this `blockIdx` on that axis.
    pub fn busy_along(&self, axis: usize, index: u64) -> u64 {
        let first = index.saturating_mul(self.block[axis]);
        self.data[axis].saturating_sub(first).min(self.block[axis])
    }

    /// The blocks, the threads, the idle threads, and the warps that the edge divides.
    pub fn working(&self) -> Sentence {
        let (blocks, per_block) = (product(self.grid), product(self.block));
        let threads = blocks.saturating_mul(per_block);
        let covered = |axis: usize| self.data[axis].min(self.grid[axis] * self.block[axis]);
        let busy = product([0, 1, 2].map(covered));
        let is_snug = (0..3).all(|it| self.data[it].div_ceil(self.block[it]) == self.grid[it]);
        let division = |it| format!("⌈{} ÷ {}⌉", count(self.data[it]), count(self.block[it]));
        let lead = match is_snug {
            true => format!("The grid needs {} = ", self.joined(&division)),
            false => "The grid has ".to_owned(),
        };
        let shape = match self.axes {
            1 => String::new(),
            _ => self.joined(&|axis| count(self.grid[axis])) + " = ",
        };
        let launch = Sentence::new(lead + &shape)
            .strong(plural(blocks, "block"))
            .text(format!(", with {}. ", plural(threads, "thread")));
        let sentence = match threads - busy {
            0 => launch.text("Every thread has an element, so none is idle."),
            idle => launch
                .text(format!(
                    "It covers {}, which leaves ",
                    plural(busy, "element")
                ))
                .strong(plural(idle, "idle thread"))
                .text(". The edge divides ")
                .strong(count(self.divided_warps()))
                .text(format!(
                    " of the {} into busy and idle lanes.",
                    plural(
                        blocks.saturating_mul(per_block.div_ceil(WARP_SIZE.into())),
                        "warp"
                    )
                )),
        };
        match product(self.data) - busy {
            0 => sentence,
            missed => sentence.text(format!(
                " The grid is too small, so it misses {}.",
                plural(missed, "element")
            )),
        }
    }

    fn joined(&self, part: &dyn Fn(usize) -> String) -> String {
        (0..self.axes).map(part).collect::<Vec<_>>().join(" × ")
    }

    /// Along each axis a block is either inside the data or on its edge, so there are eight kinds.
    fn divided_warps(&self) -> u64 {
        let of_kind = |kind: usize| {
            let (mut blocks, mut busy) = (self.grid, self.block);
            for axis in 0..3 {
                let inside = (self.data[axis] / self.block[axis]).min(self.grid[axis]);
                blocks[axis] = inside;
                if kind >> axis & 1 == 1 {
                    blocks[axis] = (inside < self.grid[axis]).into();
                    busy[axis] = self.busy_along(axis, inside);
                }
            }
            product(blocks).saturating_mul(self.divided_in_block(busy))
        };
        (0..8).map(of_kind).fold(0, u64::saturating_add)
    }

    fn divided_in_block(&self, busy: [u64; 3]) -> u64 {
        let ([width, height, _], threads) = (self.block, product(self.block));
        let is_busy = |thread: u64| {
            let row = thread / width;
            thread % width < busy[0] && row % height < busy[1] && row / height < busy[2]
        };
        let is_divided = |&first: &u64| {
            let mut lanes = first..threads.min(first + u64::from(WARP_SIZE));
            lanes.any(|thread| is_busy(thread) != is_busy(first))
        };
        (0..threads)
            .step_by(WARP_SIZE as usize)
            .filter(is_divided)
            .count() as u64
    }
}

fn product([x, y, z]: [u64; 3]) -> u64 {
    Dim { x, y, z }.count()
}
