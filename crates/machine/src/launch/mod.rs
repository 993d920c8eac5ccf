//! One launch of a kernel: which of its blocks are executed, and in what order.

mod allowance;
mod alone;
mod deadlock;
mod placed;
mod result;
mod setup;

use std::rc::Rc;

use blockwave_base::Ps;
use blockwave_base::times::Times;
use blockwave_engine::{Live, Timing};
use blockwave_model::BlockWork;

use self::allowance::Allowance;
use self::alone::{Alone, Before};
use self::placed::{Placed, Resident};
use self::setup::{Hardware, LAUNCH_UNITS};
use crate::device::{Context, DeviceNatives, Grid, Lines, Rest, Stop};
use crate::halt::{Halt, Limit};
use crate::machine::{Machine, Trust, site_at};
use crate::profile::{Profile, Route};

pub use self::result::{Deadlock, Fault, LaunchEnd, LaunchResult, Stretch};
pub use self::setup::LaunchSetup;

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
        let pricing = machine.ledger.enter(&program, grid.function);
        machine.budget.spend(LAUNCH_UNITS + pricing);
        let blocks = grid.shape.blocks();
        let order = match Live::new(hardware.workload(Timing::Live)) {
            Ok(engine) => Order::Placed(Box::new(Placed::new(engine)), None),
            Err(_) => Order::Alone(Box::new(Alone::new(0..blocks, blocks, Before::default()))),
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
                Err(Some(LaunchEnd::Finished)) if self.has_missed_watched_block() => {
                    self.add_watched_block()
                }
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
        let (work, times) = match &self.order {
            Order::Placed(placed, _) => (placed.work, placed.times.clone()),
            Order::Alone(alone) => (alone.work, Vec::new()),
        };
        let before = Before {
            lines: self.harvest(machine),
            work,
            times,
        };
        self.order = Order::Alone(Box::new(Alone::new(started..blocks, size, before)));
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
        let (blocks, mut lines) = (self.grid.shape.blocks(), self.harvest(machine));
        machine.ledger.end_launch();
        let (block_times, duration_ps, work, is_sampled) = match &mut self.order {
            Order::Placed(placed, _) => {
                let work = placed.work * (1.0 / self.executed.max(1) as f64);
                (
                    listed(&placed.times, blocks),
                    placed.end_ps.max(1),
                    work,
                    false,
                )
            }
            Order::Alone(alone) => {
                for (key, line) in
                    std::mem::replace(&mut lines, std::mem::take(&mut alone.before.lines))
                {
                    let whole = lines.entry(key).or_default();
                    whole.site = line.site;
                    whole.add(&line, alone.weight());
                }
                let times = alone.times(&mut self.hardware);
                let duration_ps = self.hardware.duration_ps(times.clone(), machine);
                (
                    times,
                    duration_ps,
                    alone.mean_work(),
                    alone.planned < blocks,
                )
            }
        };
        LaunchResult {
            end,
            profile: self.profile(lines, work),
            duration_ps,
            block_times,
            executed_blocks: self.executed,
            is_sampled,
            written: self.grid.written(),
            surely_used: self.grid.surely_used(),
            replay: self
                .grid
                .watcher
                .take()
                .map(|it| it.finish(&machine.memory)),
        }
    }

    fn harvest(&self, machine: &mut Machine) -> Lines {
        let program = &machine.program;
        let kernel = site_at(program, program.functions[self.grid.function as usize].site);
        machine
            .ledger
            .harvest(program, &mut machine.patterns, kernel)
    }

    fn profile(&self, lines: Lines, work: BlockWork) -> Profile {
        let hardware = &self.hardware;
        let mut profile = Profile {
            lines: lines.into_values().collect(),
            work,
            crowd: hardware.crowd,
            model: hardware.model.clone(),
            registers: hardware.needs.registers.unwrap_or(0),
            are_registers_estimated: hardware.are_registers_estimated,
        };
        // A line knows only its new sectors. What main memory moves is shared out by those.
        let new_bytes: f64 = Route::ALL
            .map(|it| profile.traffic(it).work.dram_bytes)
            .iter()
            .sum();
        let factor = work.dram_bytes * hardware.crowd.blocks as f64 / new_bytes.max(1.0);
        for traffic in profile.lines.iter_mut().flat_map(|line| &mut line.traffic) {
            traffic.work.dram_bytes *= factor;
        }
        profile
    }

    fn has_missed_watched_block(&self) -> bool {
        let is_missed = (self.grid.watcher.as_ref()).is_some_and(|it| !it.has_seen_block());
        is_missed
            && matches!(&self.order, Order::Alone(alone) if alone.planned > 1 || alone.blocks.end - alone.blocks.start > 1)
    }

    /// A sample has left it out. Only the replay counts after this.
    fn add_watched_block(&mut self) {
        let block = self.grid.watcher.as_ref().map_or(0, |it| it.block());
        self.order = Order::Alone(Box::new(Alone::new(block..block + 1, 1, Before::default())));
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
        let sm = (index % u64::from(hardware.crowd.sm_count)) as u32;
        alone.block.start(context, index, sm, 0);
    }
    alone::run(&mut alone.block, context, alone.pauses.get_or_insert(0))?;
    alone.finish_block();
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
