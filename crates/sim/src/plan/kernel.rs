//! One kernel of a scenario, checked and in the engine's units.

use super::times::{Times, draw, time_ps};
use crate::engine::Footprint;
use crate::gpu::Gpu;
use crate::limits::{MAX_STORED_BLOCKS, MAX_TIME_PS, too_many_blocks};
use crate::occupancy::{Occupancy, occupancy};
use crate::overheads::Overheads;
use crate::scenario::{Dim, FlagWait, ItemSchedule, Items, Kernel};
use crate::text::{count, plural};
use crate::work::{BlockCost, Model};
use crate::{Ps, Scenario, ScenarioError, SimError, launch};

const DEFAULT_SEED: u64 = 1;

/// A block that finds no item to do ends at once, which on the clock is its smallest step.
pub(crate) const EMPTY_BLOCK_PS: Ps = 1;

#[derive(Clone, Debug)]
pub(crate) struct KernelPlan {
    pub name: String,
    pub process: usize,
    pub stream: u32,
    /// 0 on a GPU without priorities.
    pub priority: i32,
    /// From the end of its round's CPU work.
    pub launch_ps: Ps,
    pub grid: Dim,
    pub blocks: u64,
    pub occupancy: Occupancy,
    pub footprint: Footprint,
    pub timing: Timing,
    /// From a block's end until its room is free.
    pub refill_ps: Ps,
    pub wait: Option<FlagWait>,
    /// The kernels that must end before it is ready.
    pub after: Vec<usize>,
    /// The kernels that have it in `after`.
    pub followers: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum Timing {
    /// Each block takes a set time, whatever its neighbours do.
    Set(Times),
    /// Block b does every `blocks`th item from b.
    Strided { items: u64, times: Times },
    /// Blocks draw items from one counter, or from one for each SM.
    Drawn {
        items: u64,
        per_sm: bool,
        times: Times,
    },
    /// A block's speed depends on its neighbours.
    Work(BlockCost),
}

impl KernelPlan {
    pub fn new(
        scenario: &Scenario,
        gpu: &Gpu,
        index: usize,
        process: usize,
    ) -> Result<Self, SimError> {
        let kernel = &scenario.kernels[index];
        let invalid = |(field, message): Fault| {
            ScenarioError::new(format!("kernels[{index}].{field}"), message)
        };
        if let Some(work) = &kernel.work {
            work.validate(&format!("kernels[{index}].work"))?;
        }
        let no_grid = || invalid(("blocks", "Say how many blocks the grid has.".to_owned()));
        let grid = kernel.grid().ok_or_else(no_grid)?;
        launch::check(gpu, index, kernel, scenario.arithmetic)?;
        let blocks = grid.count();
        check_idioms(kernel, blocks).map_err(invalid)?;
        let seed = draw(scenario.seed.unwrap_or(DEFAULT_SEED), index as u64);
        let timing = timing(gpu, kernel, blocks, seed).map_err(invalid)?;
        if (timing.items()).is_some_and(|items| items > MAX_STORED_BLOCKS) {
            return Err(too_many_blocks().into());
        }
        let needs = kernel.needs();
        let occupancy = occupancy(gpu, &needs, scenario.arithmetic);
        Ok(Self {
            name: scenario.kernel_name(index),
            process,
            stream: kernel.stream,
            priority: kernel.priority * i32::from(super::has_priorities(gpu)),
            launch_ps: time_ps(kernel.launch_us).map_err(|why| invalid(("launch_us", why)))?,
            grid,
            blocks,
            footprint: Footprint::new(gpu, &needs, &occupancy, scenario.arithmetic),
            occupancy,
            refill_ps: match timing {
                Timing::Work(_) => 0,
                _ => Overheads::of(gpu).refill_ps,
            },
            timing,
            wait: kernel.wait.filter(|wait| wait.blocks > 0),
            after: Vec::new(),
            followers: Vec::new(),
        })
    }

    /// How long the block runs, where that is known when it starts.
    pub fn set_time_ps(&self, block: u64) -> Option<Ps> {
        match &self.timing {
            Timing::Set(times) => Some(times.at(block)),
            Timing::Strided { items, times } => {
                let each = strided(block, self.blocks, *items).map(|item| times.at(item));
                let total = each.fold(0, Ps::saturating_add);
                Some(total.clamp(EMPTY_BLOCK_PS, MAX_TIME_PS + 1))
            }
            Timing::Work(cost) => (block >= cost.busy_blocks).then_some(cost.idle_ps.max(1)),
            Timing::Drawn { .. } => None,
        }
    }

    /// The blocks below this have a speed that depends on their neighbours.
    pub fn paced_blocks(&self) -> u64 {
        match &self.timing {
            Timing::Work(cost) => cost.busy_blocks,
            _ => 0,
        }
    }

    /// After how many blocks the blocks repeat, if they do.
    pub fn period(&self) -> Option<u64> {
        match &self.timing {
            Timing::Set(times) => times.period(),
            Timing::Work(_) => Some(1),
            Timing::Strided { .. } | Timing::Drawn { .. } => None,
        }
    }

    /// The blocks and items that are certain to be simulated one by one.
    pub fn least_stored(&self) -> u64 {
        let blocks = self.period().map_or(self.blocks, |_| 1);
        blocks.saturating_add(self.timing.items().unwrap_or(0))
    }
}

impl Timing {
    /// The items that blocks loop over.
    fn items(&self) -> Option<u64> {
        match *self {
            Self::Strided { items, .. } | Self::Drawn { items, .. } => Some(items),
            Self::Set(_) | Self::Work(_) => None,
        }
    }

    pub fn times(&self) -> Option<&Times> {
        match self {
            Self::Set(times) | Self::Strided { times, .. } | Self::Drawn { times, .. } => {
                Some(times)
            }
            Self::Work(_) => None,
        }
    }
}

/// The items of a grid-stride loop.
pub(crate) fn strided(block: u64, blocks: u64, items: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(block), move |item| item.checked_add(blocks))
        .take_while(move |&item| item < items)
}

/// A kernel's field, and what is wrong with it.
type Fault = (&'static str, String);

fn timing(gpu: &Gpu, kernel: &Kernel, blocks: u64, seed: u64) -> Result<Timing, Fault> {
    let block_us = match (&kernel.block_us, Model::new(gpu).cost(kernel)) {
        (Some(block_us), None) => block_us,
        (None, Some(work)) => return Ok(Timing::Work(work)),
        (Some(_), Some(_)) => {
            return Err(("work", "Give `block_us` or `work`, not both.".to_owned()));
        }
        (None, None) => {
            let message = "Say how long a block takes, with `block_us` or `work`.";
            return Err(("block_us", message.to_owned()));
        }
    };
    let (wanted, noun) = (kernel.items).map_or((blocks, "block"), |items| (items.count, "item"));
    let times = Times::new(block_us, wanted, noun, seed).map_err(|why| ("block_us", why))?;
    Ok(match kernel.items.map(|items| items.schedule) {
        None | Some(ItemSchedule::BlockPerItem) => Timing::Set(times),
        Some(ItemSchedule::Stride) => Timing::Strided {
            items: wanted,
            times,
        },
        Some(schedule) => Timing::Drawn {
            items: wanted,
            per_sm: schedule == ItemSchedule::PerSm,
            times,
        },
    })
}

fn check_idioms(kernel: &Kernel, blocks: u64) -> Result<(), Fault> {
    let grid = plural(blocks, "block");
    let needs_set_times = "This needs blocks with a set time (`block_us`), in place of `work`.";
    match (kernel.wait, kernel.items) {
        (Some(_), _) if kernel.work.is_some() => Err(("wait", needs_set_times.to_owned())),
        (_, Some(_)) if kernel.work.is_some() => Err(("items", needs_set_times.to_owned())),
        (Some(_), Some(_)) => Err((
            "wait",
            "A kernel can wait on a flag or share out items, not both.".to_owned(),
        )),
        (Some(wait), _) if wait.for_block >= blocks => Err((
            "wait.for_block",
            format!(
                "There is no block {}: the grid has {grid}, numbered from 0.",
                wait.for_block
            ),
        )),
        (Some(wait), _) if wait.blocks > blocks => Err((
            "wait.blocks",
            format!("{} can't wait in a grid of {grid}.", count(wait.blocks)),
        )),
        (_, Some(Items { count: 0, .. })) => {
            Err(("items.count", "There must be at least 1 item.".to_owned()))
        }
        (_, Some(items))
            if items.schedule == ItemSchedule::BlockPerItem && items.count != blocks =>
        {
            let items = plural(items.count, "item");
            let message = format!("A block per item needs as many blocks as {items}, not {grid}.");
            Err(("blocks", message))
        }
        _ => Ok(()),
    }
}

/// `kernel` for a lone kernel; else `A` to `Z`, then `A2`.
fn default_name(scenario: &Scenario, index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        _ if scenario.kernels.len() == 1 => "kernel".to_owned(),
        0 => letter.to_string(),
        lap => format!("{letter}{}", lap + 1),
    }
}

impl Scenario {
    /// A kernel's own name, or else its default one.
    pub fn kernel_name(&self, index: usize) -> String {
        let own = self.kernels.get(index).and_then(|it| it.name.clone());
        own.unwrap_or_else(|| default_name(self, index))
    }
}
