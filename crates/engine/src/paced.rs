//! Blocks whose speed changes as their neighbours come and go.
//!
//! The work model gives each SM's block times as if memory were unlimited, and then one slowdown
//! for each kernel from the whole GPU's demand. Each kernel has a clock that runs slower by that
//! factor, so an event only has to look again at the SM on which it happened.

use blockwave_base::Ps;
use blockwave_base::limits::MAX_TIME_PS;
use blockwave_model::{BlockCost, Demand, Resident};

use crate::plan::Plan;
use crate::timers::Timers;
use crate::workload::Timing;

/// A block with less than this left ends now, since the clock has no smaller step.
const ROUNDING_PS: f64 = 0.51;

#[derive(Clone, Debug, Default)]
pub(crate) struct Paced {
    kernels: Vec<PacedKernel>,
    changed_sms: Vec<usize>,
    /// Kept only to be filled again.
    slowdowns: Vec<f64>,
    now_ps: Ps,
    next_end_ps: Option<Ps>,
}

#[derive(Clone, Debug)]
struct PacedKernel {
    launch: usize,
    kernel: usize,
    memory: usize,
    blocks: usize,
    clock: f64,
    slowdown: f64,
    /// The blocks per picosecond that would end if memory kept up.
    demand: f64,
    groups: Vec<Group>,
    /// For each SM, when its next block ends, on the kernel's clock. Held as the bits of a float,
    /// which sort as the floats do.
    next_ends: Timers,
    /// By their number, the time of blocks that have their SM to themselves.
    times_alone: Vec<f64>,
}

/// One kernel's blocks on one SM, which all go at one speed.
#[derive(Clone, Debug, Default)]
struct Group {
    /// Each block's seat and the share of its work left, oldest first.
    blocks: Vec<(usize, f64)>,
    /// When those shares were last true, on the kernel's clock.
    as_of: f64,
    block_time: f64,
    demand: f64,
}

impl Paced {
    pub fn is_empty(&self) -> bool {
        self.kernels.is_empty()
    }

    /// What an event costs, in plain events.
    pub fn effort(&self) -> u64 {
        let kernels = self.kernels.len() as u64;
        2 * kernels + kernels * kernels / 8
    }

    #[inline]
    pub fn next_end_ps(&self) -> Ps {
        self.next_end_ps.unwrap_or(Ps::MAX)
    }

    pub fn add(&mut self, plan: &Plan, launch: usize, kernel: usize, sm: usize, seat: usize) {
        let position = self.kernels.iter().position(|it| it.launch == launch);
        let position = position.unwrap_or_else(|| {
            let sm_count = plan.gpu.sm_count as usize;
            self.kernels.push(PacedKernel {
                launch,
                kernel,
                memory: plan.memory_of(kernel),
                blocks: 0,
                clock: 0.0,
                slowdown: 1.0,
                demand: 0.0,
                groups: vec![Group::default(); sm_count],
                next_ends: Timers::new(sm_count, plan.shortcuts.timer_tree),
                times_alone: times_alone(plan, kernel),
            });
            self.kernels.len() - 1
        });
        let kernel = &mut self.kernels[position];
        kernel.groups[sm].bring_to(kernel.clock);
        kernel.groups[sm].blocks.push((seat, 1.0));
        kernel.blocks += 1;
        self.changed_sms.push(sm);
    }

    /// Moves on to `now_ps`, and gives the kernel and seat of each block that ends then.
    #[inline]
    pub fn advance(&mut self, plan: &Plan, now_ps: Ps) -> Vec<(usize, usize)> {
        let elapsed_ps = now_ps - std::mem::replace(&mut self.now_ps, now_ps);
        match self.kernels.is_empty() {
            true => Vec::new(),
            false => self.work_for(plan, elapsed_ps as f64),
        }
    }

    fn work_for(&mut self, plan: &Plan, elapsed: f64) -> Vec<(usize, usize)> {
        let is_due = self.now_ps >= self.next_end_ps();
        let mut ended = Vec::new();
        for kernel in &mut self.kernels {
            kernel.clock += elapsed / kernel.slowdown;
            if !is_due {
                continue;
            }
            // Far into a run, the clock's own rounding is the larger error.
            let rounding = (ROUNDING_PS / kernel.slowdown).max(kernel.clock * 4.0 * f64::EPSILON);
            while let Some(sm) = kernel
                .next_ends
                .pop_due((kernel.clock + rounding).to_bits())
            {
                let group = &mut kernel.groups[sm];
                group.bring_to(kernel.clock);
                let is_done = |block: &&(usize, f64)| block.1 * group.block_time <= rounding;
                let done = group.blocks.iter().take_while(is_done).count().max(1);
                let seats = group.blocks.drain(..done);
                ended.extend(seats.map(|(seat, _)| (kernel.kernel, seat)));
                kernel.blocks -= done;
                self.changed_sms.push(sm);
            }
        }
        if !plan.shortcuts.kernel_clocks {
            self.visit_every_sm(plan);
        }
        ended
    }

    /// Takes the work done so far off every block, so that no clock has anything to remember.
    #[cold]
    fn visit_every_sm(&mut self, plan: &Plan) {
        for kernel in &mut self.kernels {
            for group in &mut kernel.groups {
                group.bring_to(kernel.clock);
                (group.as_of, group.demand) = (0.0, 0.0);
            }
            (kernel.clock, kernel.demand) = (0.0, 0.0);
        }
        self.changed_sms.extend(0..plan.gpu.sm_count as usize);
    }

    /// Works out the speeds that hold until the next block starts or ends.
    pub fn settle(&mut self, plan: &Plan) {
        if self.changed_sms.is_empty() && self.next_end_ps() > self.now_ps {
            return;
        }
        self.kernels.retain(|kernel| kernel.blocks > 0);
        self.changed_sms.sort_unstable();
        self.changed_sms.dedup();
        while let Some(sm) = self.changed_sms.pop() {
            self.settle_sm(plan, sm);
        }
        self.share_memory(plan);
        let mut soonest = f64::INFINITY;
        for kernel in &self.kernels {
            let next_end = f64::from_bits(kernel.next_ends.next_ps());
            soonest = soonest.min((next_end - kernel.clock) * kernel.slowdown);
        }
        let wait_ps = ((soonest + 0.5) as Ps).clamp(1, MAX_TIME_PS + 1);
        self.next_end_ps = (!self.is_empty()).then(|| self.now_ps + wait_ps);
    }

    /// Only kernels that use the same memory slow each other down.
    fn share_memory(&mut self, plan: &Plan) {
        for (memory, model) in plan.models.iter().enumerate() {
            let users = self.kernels.iter().filter(|it| it.memory == memory);
            let demands = users.map(|kernel| Demand {
                cost: cost_of(plan, kernel.kernel),
                blocks: kernel.blocks as u64,
                blocks_per_ps: kernel.demand.max(0.0),
            });
            model.slowdowns(&demands.collect::<Vec<_>>(), &mut self.slowdowns);
            let users = self.kernels.iter_mut().filter(|it| it.memory == memory);
            users
                .zip(&self.slowdowns)
                .for_each(|(kernel, &slowdown)| kernel.slowdown = slowdown);
        }
    }

    /// Every block's seat and share of work left.
    pub fn work_left(&self) -> impl Iterator<Item = (usize, f64)> {
        self.kernels.iter().flat_map(|kernel| {
            kernel.groups.iter().flat_map(move |group| {
                let done = group.done_by(kernel.clock);
                (group.blocks.iter()).map(move |&(seat, left)| (seat, left - done))
            })
        })
    }

    /// Jumps ahead in time. `work_done` gives the share of its work that a seat's block does
    /// meanwhile, which is none for a block that stands for a later one.
    pub fn jump(&mut self, plan: &Plan, by_ps: Ps, work_done: impl Fn(usize) -> f64) {
        self.now_ps += by_ps;
        for kernel in &mut self.kernels {
            for (seat, left) in kernel.groups.iter_mut().flat_map(|it| &mut it.blocks) {
                *left -= work_done(*seat);
            }
        }
        self.changed_sms.extend(0..plan.gpu.sm_count as usize);
        self.settle(plan);
    }

    fn settle_sm(&mut self, plan: &Plan, sm: usize) {
        let present = (self.kernels.iter()).filter(|it| !it.groups[sm].blocks.is_empty());
        let mut mix = Vec::new();
        if present.clone().count() > 1 {
            mix.extend(present.map(|kernel| Resident {
                cost: cost_of(plan, kernel.kernel),
                blocks: kernel.groups[sm].blocks.len() as u32,
            }));
        }
        // What happens inside an SM is the same in every model.
        let mut mixed_times = (0..mix.len()).map(|which| plan.models[0].block_ps(&mix, which));
        for kernel in &mut self.kernels {
            let group = &mut kernel.groups[sm];
            group.bring_to(kernel.clock);
            kernel.demand -= std::mem::take(&mut group.demand);
            if let Some(&(_, left)) = group.blocks.first() {
                let blocks = group.blocks.len();
                group.block_time = mixed_times.next().unwrap_or(kernel.times_alone[blocks - 1]);
                group.demand = blocks as f64 / group.block_time;
                kernel.demand += group.demand;
                let end = kernel.clock + (left * group.block_time).max(0.0);
                kernel.next_ends.set(sm, end.to_bits());
            }
        }
    }
}

impl Group {
    fn done_by(&self, clock: f64) -> f64 {
        (clock - self.as_of) / self.block_time.max(1.0)
    }

    fn bring_to(&mut self, clock: f64) {
        if clock > self.as_of {
            let done = self.done_by(clock);
            self.blocks.iter_mut().for_each(|block| block.1 -= done);
            self.as_of = clock;
        }
    }
}

fn times_alone(plan: &Plan, kernel: usize) -> Vec<f64> {
    let cost = cost_of(plan, kernel);
    let counts = 1..=plan.kernels[kernel].occupancy.blocks_per_sm;
    (counts.map(|blocks| plan.models[0].block_ps(&[Resident { cost, blocks }], 0))).collect()
}

fn cost_of(plan: &Plan, kernel: usize) -> &BlockCost {
    match &plan.kernels[kernel].timing {
        Timing::Work(cost) => cost,
        _ => unreachable!("only kernels with work are paced"),
    }
}
