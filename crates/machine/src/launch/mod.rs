//! One launch of a kernel: which of its blocks are executed, and in what order.

mod allowance;
mod alone;
mod deadlock;
mod placed;
mod result;
mod setup;

use std::rc::Rc;

use blockwave_base::Ps;
use blockwave_base::limits::MAX_TIME_PS;
use blockwave_base::times::Times;
use blockwave_engine::{Engine, Live, Shortcuts, Timing};

use self::allowance::Allowance;
use self::alone::Alone;
use self::placed::{Placed, Resident};
use self::setup::Hardware;
use crate::device::{Context, DeviceNatives, Grid, Rest, Stop};
use crate::halt::{Halt, Limit};
use crate::machine::{Machine, Trust};

pub use self::result::{Deadlock, Fault, LaunchEnd, LaunchResult};
pub use self::setup::LaunchSetup;

/// Of the budget, for setting up the engine.
const LAUNCH_UNITS: u64 = 60_000;
/// Of the budget, for each place on the GPU while the engine times a sampled grid.
const TIMED_BLOCK_UNITS: u64 = 500;
/// The engine finds a steady state within so many events, or else the time is counted in waves.
const MOST_TIMING_EVENTS: u64 = 2_000_000;

pub struct Launch {
    grid: Grid,
    hardware: Hardware,
    /// Of its structure arguments.
    copies: Vec<u64>,
    order: Order,
    allowance: Allowance,
    executed: u64,
}

enum Order {
    /// With the block whose slice of work was over before it could rest.
    Placed(Box<Placed>, Option<Box<Resident>>),
    Alone(Box<Alone>),
}

impl From<Stop> for Option<LaunchEnd> {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::SliceOver => None,
            Stop::Faulted(fault, site) => Some(LaunchEnd::Faulted(fault, site)),
            Stop::Halted(halt) => Some(LaunchEnd::Halted(halt)),
        }
    }
}

impl Launch {
    pub fn new(machine: &mut Machine, setup: LaunchSetup) -> Self {
        let program = Rc::clone(&machine.program);
        let (grid, hardware, copies) = setup.prepare(machine, &program);
        machine.launches += 1;
        // No register of an earlier launch is left that could name a slope.
        if machine.slopes.is_full() {
            (machine.slopes, machine.patterns) = Default::default();
        }
        machine.budget.spend(LAUNCH_UNITS);
        let blocks = grid.shape.blocks();
        let order = match Live::new(hardware.workload(Timing::Live)) {
            Ok(engine) => Order::Placed(Box::new(Placed::new(engine)), None),
            Err(_) => Order::Alone(Box::new(Alone::new(0..blocks, blocks, &grid, 0.0))),
        };
        Self {
            grid,
            hardware,
            copies,
            order,
            allowance: Allowance::new(machine),
            executed: 0,
        }
    }

    /// Does about `work` units of the budget. After it has given a result, it must not be called again.
    pub fn step(
        &mut self,
        machine: &mut Machine,
        work: u64,
        natives: &mut DeviceNatives,
    ) -> Option<LaunchResult> {
        let program = Rc::clone(&machine.program);
        let allowed = work.max(1).min(machine.budget.left());
        let until = machine.budget.spent().saturating_add(allowed);
        loop {
            let mut context = Context {
                program: &program,
                machine,
                grid: &mut self.grid,
                natives,
                until,
            };
            let (hardware, executed) = (&mut self.hardware, &mut self.executed);
            let outcome = match &mut self.order {
                Order::Placed(placed, running) => {
                    run_placed(placed, running, hardware, executed, &mut context)
                }
                Order::Alone(alone) => run_alone(alone, hardware, executed, &mut context),
            };
            machine.settle();
            match outcome {
                Err(None) => return None,
                Err(Some(end)) => return Some(self.result(end, machine)),
                Ok(()) if machine.budget.left() == 0 => {
                    let halt = Halt::Stopped(Limit::Work, machine.site());
                    return Some(self.result(LaunchEnd::Halted(halt), machine));
                }
                Ok(()) => self.sample_if_too_long(machine),
            }
            if machine.budget.spent() >= until {
                return None;
            }
        }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f64 {
        match &self.order {
            Order::Placed(..) => self.executed as f64 / self.grid.shape.blocks() as f64,
            Order::Alone(alone) => alone.done as f64 / alone.planned as f64,
        }
    }

    /// Between two blocks.
    fn sample_if_too_long(&mut self, machine: &mut Machine) {
        let blocks = self.grid.shape.blocks();
        let started = match &self.order {
            Order::Placed(placed, _) => placed.times.len() as u64,
            Order::Alone(alone) if alone.planned == blocks => alone.done,
            Order::Alone(_) => return,
        };
        let Some(size) = self.allowance.sample_size(machine, started, blocks) else {
            return;
        };
        let total_ps = match &self.order {
            Order::Placed(placed, _) => placed.times.iter().map(|&it| it as f64).sum(),
            Order::Alone(alone) => alone.total_ps,
        };
        let sample = Alone::new(started..blocks, size, &self.grid, total_ps);
        self.order = Order::Alone(Box::new(sample));
        if machine.trust == Trust::Whole {
            machine.trust = Trust::Inputs;
        }
    }

    fn result(&mut self, end: LaunchEnd, machine: &mut Machine) -> LaunchResult {
        for &copy in &self.copies {
            machine.memory.free(copy, machine.site());
        }
        machine.memory.quota.give_back(self.grid.held_bytes());
        if machine.is_sampled() {
            machine.untrusted_launches += 1;
            machine.trust = Trust::Nothing;
        }
        let (mut counters, blocks) = (self.grid.counters, self.grid.shape.blocks());
        counters.active_lanes =
            self.grid.lane_instructions as f64 / counters.warp_instructions.max(1) as f64;
        let (block_times, duration_ps, is_sampled) = match &self.order {
            Order::Placed(placed, _) => {
                (listed(&placed.times, blocks), placed.end_ps.max(1), false)
            }
            Order::Alone(alone) => {
                let (is_sampled, mean_ps) =
                    (alone.planned < blocks, alone.mean_ps().min(MAX_TIME_PS));
                if is_sampled {
                    counters = counters.scaled_since(alone.counters_before, alone.weight());
                }
                (
                    Times::Equal(mean_ps),
                    self.duration_ps(mean_ps, machine),
                    is_sampled,
                )
            }
        };
        LaunchResult {
            end,
            counters,
            duration_ps,
            block_times,
            executed_blocks: self.executed,
            is_sampled,
            written: self.grid.written(),
        }
    }

    /// Of the whole grid, if every block takes the same time.
    fn duration_ps(&self, block_ps: Ps, machine: &mut Machine) -> Ps {
        let timing = Timing::Set {
            times: Times::Equal(block_ps),
            are_items: false,
        };
        let crowd = &self.hardware.crowd;
        machine
            .budget
            .spend(LAUNCH_UNITS + crowd.blocks_on_gpu * TIMED_BLOCK_UNITS);
        if let Ok(mut engine) = Engine::new(self.hardware.workload(timing), Shortcuts::ALL)
            && engine.advance(MOST_TIMING_EVENTS) == Ok(true)
        {
            return engine.end_ps();
        }
        let waves = crowd.grid_blocks.div_ceil(crowd.blocks_on_gpu);
        waves.saturating_mul(block_ps).min(MAX_TIME_PS)
    }
}

/// Runs one block until it rests. An error without an end says that the slice is over.
fn run_placed(
    placed: &mut Placed,
    running: &mut Option<Box<Resident>>,
    hardware: &mut Hardware,
    executed: &mut u64,
    context: &mut Context,
) -> Result<(), Option<LaunchEnd>> {
    let next = match running.take() {
        Some(resident) => Ok(Some(*resident)),
        None => placed.next(context),
    };
    let too_long = |_| LaunchEnd::Halted(Halt::Stopped(Limit::Work, context.machine.site()));
    let Some(mut resident) = next.map_err(too_long)? else {
        return Err(Some(match &placed.unfinished()[..] {
            [] => LaunchEnd::Finished,
            waiting => LaunchEnd::Deadlocked(deadlock::explain(
                waiting,
                placed.times.len() as u64,
                context,
            )),
        }));
    };
    match resident.block.run(context) {
        Ok(rest) => {
            *executed += u64::from(rest == Rest::Ended);
            placed.rest(resident, rest, hardware, context);
            Ok(())
        }
        Err(Stop::SliceOver) => {
            *running = Some(Box::new(resident));
            Err(None)
        }
        Err(stop) => {
            placed.rest(resident, Rest::Ended, hardware, context);
            Err(stop.into())
        }
    }
}

fn run_alone(
    alone: &mut Alone,
    hardware: &mut Hardware,
    executed: &mut u64,
    context: &mut Context,
) -> Result<(), Option<LaunchEnd>> {
    if alone.pauses.is_none() {
        let index = alone.next_index().ok_or(LaunchEnd::Finished)?;
        let sm = (index % u64::from(hardware.sm_count)) as u32;
        alone
            .block
            .start(context.program, context.grid, index, sm, 0);
    }
    alone::run(&mut alone.block, context, alone.pauses.get_or_insert(0))?;
    alone.total_ps += hardware.time_ps(alone.block.work()) as f64;
    (alone.pauses, alone.done) = (None, alone.done + 1);
    *executed += 1;
    Ok(())
}

/// The times of the blocks that ran. If some never started, all are given the first one's.
fn listed(times: &[Ps], blocks: u64) -> Times {
    let first = times.first().map_or(1, |&first| first.max(1));
    if (times.len() as u64) < blocks || times.iter().all(|&time| time == first) {
        return Times::Equal(first);
    }
    Times::Listed(times.into())
}
