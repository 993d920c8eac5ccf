//! What turning a knob does to a kernel. The playground and sweeps share these rules.

use blockwave_base::text::{count, plural};
use blockwave_gpu::WARP_SIZE;

use crate::work::Work;
use crate::{BlockTimes, Dim, ItemSchedule, Items, Kernel};

/// A list of block times is repeated to fill a larger grid, up to this length.
const LONGEST_FILLED_LIST: u64 = 1 << 20;

/// What books launch over a picture, and over a volume.
const PICTURE_BLOCK: Dim = Dim { x: 16, y: 16, z: 1 };
const VOLUME_BLOCK: Dim = Dim { x: 8, y: 8, z: 4 };

impl Kernel {
    /// With `keep_size` the grid follows, so that smaller blocks don't win by doing less work.
    pub fn set_threads(&mut self, threads: Dim, keep_size: bool) {
        let (grid, before) = (self.grid().unwrap_or(1.into()), self.threads);
        let size = self.kept_size().filter(|_| keep_size);
        self.threads = threads;
        let Some(size) = size else {
            return self.set_blocks(grid);
        };
        if threads.count() == 0 {
            self.elements = (self.work.is_none() && self.image.is_none()).then_some(size);
            return self.take_grid(grid);
        }
        let axes = |dim: Dim| dim.axes().len();
        let extent = self.image.unwrap_or(grid.times(before));
        // A block with fewer axes would hang over the edge of the image, with most threads idle.
        let keeps_shape = (axes(grid) > 1 || self.image.is_some())
            && extent.count() > 0
            && (axes(extent) > 1 || axes(threads) == 1)
            && axes(threads) >= axes(before).min(axes(extent));
        if keeps_shape && self.blocks.is_none() && self.image.is_some() {
            self.threads = before;
            return self.set_block_shape(threads);
        }
        let blocks = match keeps_shape {
            true => threads.covering(extent),
            false => size.div_ceil(threads.count()).into(),
        };
        let blocks = in_whole_clusters(blocks, self.cluster);
        if self.work.is_none() {
            let has_surplus = size != blocks.times(threads).count();
            let is_image = keeps_shape && self.elements.is_none();
            self.image = (is_image && has_surplus).then_some(extent);
            self.elements = (!is_image && has_surplus).then_some(size);
        }
        self.take_grid(blocks);
    }

    /// Covers a length, a picture or a volume with blocks. A block whose axes don't suit it changes.
    pub fn set_image(&mut self, image: Dim) {
        let axes = |dim: Dim| dim.axes().len();
        let was_flat = self.image.map_or(1, axes) == 1;
        let threads = match (axes(image), axes(self.threads)) {
            (1, _) => self.threads.count().into(),
            (2, 3) => PICTURE_BLOCK,
            (2, 1) if was_flat => PICTURE_BLOCK,
            (3, 1) if was_flat => VOLUME_BLOCK,
            _ => self.threads,
        };
        (self.elements, self.image) = (None, Some(image));
        self.set_block_shape(threads);
    }

    /// Keeps the image, whatever the shape. Without one, it keeps the grid.
    pub fn set_block_shape(&mut self, threads: Dim) {
        let Some(image) = self.image else {
            return self.set_threads(threads, false);
        };
        (self.blocks, self.threads) = (self.grid(), threads);
        self.take_grid(threads.covering(image));
        // The grid now follows from the image, which so stays even where the blocks fit it exactly.
        self.blocks = None;
    }

    /// The problem grows or shrinks to fill the new grid.
    pub fn set_blocks(&mut self, blocks: Dim) {
        (self.elements, self.image) = (None, None);
        let threads = blocks.count().saturating_mul(self.threads.count());
        if let Some(work) = self.work.as_mut().filter(|_| threads > 0) {
            work.resize(threads);
        }
        self.take_grid(blocks);
    }

    /// The problem size that the threads knob keeps. Blocks that share out items, and empty
    /// kernels, have none that follows from their threads.
    pub fn kept_size(&self) -> Option<u64> {
        if self.items.is_some() || self.work == Some(Work::Empty {}) {
            return None;
        }
        self.problem_size()
            .or(Some(
                self.grid()?.count().saturating_mul(self.threads.count()),
            ))
            .filter(|size| *size > 0)
    }

    /// The sum behind the grid, such as `⌈18,432 ÷ 256⌉ = 72 blocks`.
    pub fn grid_working(&self) -> Option<String> {
        let (size, threads, grid) = (self.kept_size()?, self.threads.count(), self.grid()?);
        if let Some(image) = self.image.filter(|it| self.threads.covering(*it) == grid) {
            let block = [self.threads.x, self.threads.y, self.threads.z];
            let axis = |(extent, block)| format!("⌈{} ÷ {}⌉", count(extent), count(block));
            let axes: Vec<String> = image.axes().into_iter().zip(block).map(axis).collect();
            return Some(format!(
                "{} = {}",
                axes.join(" × "),
                plural(grid.count(), "block")
            ));
        }
        (threads > 0 && size.div_ceil(threads) == grid.count()).then(|| {
            format!(
                "⌈{} ÷ {}⌉ = {}",
                count(size),
                count(threads),
                plural(grid.count(), "block")
            )
        })
    }

    /// Such as `4 warps, 28 idle lanes`.
    pub fn warps_in_words(&self) -> String {
        let (threads, lanes) = (self.threads.count(), u64::from(WARP_SIZE));
        let idle = match (lanes - threads % lanes) % lanes {
            0 => "no idle lanes".to_owned(),
            idle => plural(idle, "idle lane"),
        };
        format!("{}, {idle}", plural(threads.div_ceil(lanes), "warp"))
    }

    pub fn set_times(&mut self, times: BlockTimes) {
        self.blocks = self.grid();
        self.elements = self.problem_size().filter(|_| self.image.is_none());
        self.work = None;
        self.block_us = Some(times);
        self.fit_list();
    }

    pub fn set_work(&mut self, work: Work) {
        self.blocks = self.grid().filter(|_| work.elements().is_none());
        (self.elements, self.image) = (None, None);
        (self.block_us, self.items, self.wait) = (None, None, None);
        self.work = Some(work);
    }

    pub fn set_items(&mut self, items: Option<Items>) {
        self.blocks = match items {
            Some(Items {
                count,
                schedule: ItemSchedule::BlockPerItem,
            }) => Some(count.into()),
            _ => self.grid(),
        };
        (self.elements, self.image) = (None, None);
        self.wait = self.wait.filter(|_| items.is_none());
        self.items = items;
        self.fit_list();
    }

    /// Keeps everything that names blocks within the new grid.
    fn take_grid(&mut self, blocks: Dim) {
        let before = self.blocks.replace(blocks).map(Dim::count);
        let count = blocks.count().max(1);
        if let Some(items) = self
            .items
            .as_mut()
            .filter(|items| items.schedule == ItemSchedule::BlockPerItem)
        {
            items.count = count;
        }
        if let Some(wait) = &mut self.wait {
            wait.blocks = wait.blocks.min(count);
            // A wait for the last block stays one, since that is the experiment.
            let is_for_last = before == Some(wait.for_block + 1);
            wait.for_block = if is_for_last {
                count - 1
            } else {
                wait.for_block.min(count - 1)
            };
        }
        self.fit_list();
    }

    /// A list that is too long for the grid is cut; one that is too short repeats.
    fn fit_list(&mut self) {
        let wanted = self
            .items
            .map(|items| items.count)
            .or(self.grid().map(Dim::count))
            .unwrap_or(0);
        if let Some(BlockTimes::Listed(times)) = &mut self.block_us
            && (1..=LONGEST_FILLED_LIST).contains(&wanted)
        {
            *times = times
                .iter()
                .copied()
                .cycle()
                .take(wanted as usize)
                .collect();
        }
    }
}

/// The grid is rounded up to whole clusters, and the problem keeps its size.
pub fn set_cluster(kernel: &mut Kernel, size: u32) {
    kernel.cluster = (size != 1).then_some(size);
    let Some(grid) = kernel.grid() else { return };
    let rounded = in_whole_clusters(grid, kernel.cluster);
    if rounded != grid {
        if kernel.problem_size().is_none() {
            kernel.elements = kernel.kept_size();
        }
        kernel.take_grid(rounded);
    }
}

fn in_whole_clusters(grid: Dim, cluster: Option<u32>) -> Dim {
    match cluster
        .map(u64::from)
        .filter(|&size| !grid.count().is_multiple_of(size))
    {
        Some(size) => Dim {
            x: grid.x.checked_next_multiple_of(size).unwrap_or(grid.x),
            ..grid
        },
        None => grid,
    }
}
