//! What a launch is given, and what follows from that before any block runs.

use blockwave_base::Ps;
use blockwave_base::limits::MAX_TIME_PS;
use blockwave_base::times::Times;
use blockwave_engine::{Engine, Shortcuts, Timing, Workload};
use blockwave_gpu::occupancy::{BlockNeeds, occupancy};
use blockwave_gpu::{Arithmetic, Gpu, WARP_SIZE};
use blockwave_model::{BlockWork, Crowd, Model};
use blockwave_program::{Kernel, Program, Storage};

use crate::device::{Grid, Shape, Watcher};
use crate::machine::Machine;
use crate::memory::Space;

/// Of the budget, for setting up the engine.
pub(super) const LAUNCH_UNITS: u64 = 60_000;
/// Of the budget, for each block that the engine places while it times a sampled grid.
const TIMED_BLOCK_UNITS: u64 = 300;
/// The engine finds a steady state within so many events, or else the time is counted in waves.
const MOST_TIMING_EVENTS: u64 = 2_000_000;
const MANY_BLOCKS_ON_AN_SM: u64 = 2;

/// A launch that CUDA accepts: at least one such block fits on an SM.
#[derive(Clone, Debug)]
pub struct LaunchSetup {
    pub gpu: Gpu,
    /// How many SMs the process may use, which is fewer under MPS.
    pub sm_count: u32,
    /// A position in the program's callables. It must be a kernel.
    pub callable: usize,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
    /// As the host passed them. The launch makes its own copy of a structure.
    pub arguments: Vec<u64>,
    /// What the GPU's clocks read at its start.
    pub start_ps: Ps,
    /// For each thread, and whether that is an estimate.
    pub registers: u32,
    pub are_registers_estimated: bool,
    /// The block to make a replay of.
    pub watched: Option<u64>,
}

/// What gives blocks their places and their times.
pub(super) struct Hardware {
    gpu: Gpu,
    pub needs: BlockNeeds,
    pub are_registers_estimated: bool,
    pub model: Model,
    pub crowd: Crowd,
    /// Most blocks do just what the one before did.
    last: Option<((BlockWork, bool), Ps)>,
}

impl Hardware {
    pub fn workload(&self, timing: Timing) -> Workload {
        let Crowd {
            blocks, sm_count, ..
        } = self.crowd;
        Workload::alone(self.gpu.clone(), sm_count, blocks, self.needs, timing)
    }

    /// Of the whole grid.
    pub fn duration_ps(&self, times: Times, machine: &mut Machine) -> Ps {
        let (first_ps, crowd) = (times.at(0), &self.crowd);
        let placed = match times {
            Times::Equal(_) => crowd.blocks.min(crowd.capacity()),
            _ => crowd.blocks,
        };
        machine
            .budget
            .spend(LAUNCH_UNITS + placed * TIMED_BLOCK_UNITS);
        let timing = Timing::Set {
            times,
            are_items: false,
        };
        if let Ok(mut engine) = Engine::new(self.workload(timing), Shortcuts::ALL)
            && engine.advance(MOST_TIMING_EVENTS) == Ok(true)
        {
            return engine.end_ps();
        }
        crowd.waves().saturating_mul(first_ps).min(MAX_TIME_PS)
    }

    pub fn time_ps(&mut self, work: BlockWork, block: u64) -> Ps {
        let key = (work, self.crowd.is_in_tail(block));
        match self.last {
            Some((last, time_ps)) if last == key => time_ps,
            _ => {
                self.last
                    .insert((key, self.model.counted_ps(&work, &self.crowd, key.1)))
                    .1
            }
        }
    }
}

impl LaunchSetup {
    /// With the copies of its structures, which must be freed after it.
    pub(super) fn prepare(
        mut self,
        machine: &mut Machine,
        program: &Program,
    ) -> (Grid, Hardware, Vec<u64>) {
        let kernel = program.callables[self.callable].kernel.as_ref();
        let kernel = kernel.expect("only a kernel is launched");
        let copies = self.pass_arguments(machine, kernel);
        for &variable in &kernel.shared_variables {
            if program.variables[variable as usize].storage == Storage::DynamicShared {
                machine.memory.objects[variable as usize + 1].bytes =
                    self.dynamic_shared_bytes.into();
            }
        }
        let model = Model::new(&self.gpu);
        let threads: u32 = self.block.iter().product();
        let blocks: u64 = self.grid.into_iter().map(u64::from).product();
        let shared_bytes = kernel
            .static_shared_bytes
            .saturating_add(self.dynamic_shared_bytes);
        let shape = Shape {
            launch: machine.launches,
            grid: self.grid,
            block: self.block,
            sm_count: self.gpu.sm_count,
            shared_bytes: shared_bytes.into(),
            clock_mhz: self.gpu.clock_mhz,
            start_ps: self.start_ps,
            latencies: model.latencies(threads.div_ceil(WARP_SIZE)),
            has_many_blocks: blocks > MANY_BLOCKS_ON_AN_SM * u64::from(self.sm_count),
        };
        let needs = BlockNeeds {
            threads,
            registers: Some(self.registers),
            shared_bytes,
            barriers: 1,
        };
        let room = occupancy(&self.gpu, &needs, Arithmetic::Hardware)
            .blocks_per_sm
            .max(1);
        let hardware = Hardware {
            needs,
            are_registers_estimated: self.are_registers_estimated,
            model,
            crowd: Crowd {
                threads,
                blocks,
                sm_count: self.sm_count,
                room,
            },
            last: None,
            gpu: self.gpu,
        };
        let mut grid = Grid::new(program, kernel.function, shape, &self.arguments);
        grid.watcher = (self.watched.filter(|&block| block < blocks))
            .map(|block| Box::new(Watcher::new(block, &shape, kernel, &self.arguments)));
        (grid, hardware, copies)
    }

    /// Copies each structure, and names each unnamed array after its parameter.
    fn pass_arguments(&mut self, machine: &mut Machine, kernel: &Kernel) -> Vec<u64> {
        let (site, memory, mut copies) = (machine.site(), &mut machine.memory, Vec::new());
        for (argument, parameter) in self.arguments.iter_mut().zip(&kernel.parameters) {
            if parameter.scalar.is_none() {
                // If memory is full, the kernel faults on a null pointer.
                let copy = memory.allocate(Space::Constant, parameter.bytes.into(), site);
                let _ = memory.copy(copy.unwrap_or(0), *argument, parameter.bytes.into());
                *argument = copy.unwrap_or(0);
                copies.extend(copy);
            } else if parameter.element_bytes.is_none() {
                continue;
            }
            if let Some(object) = memory.object(*argument) {
                let name = (object.name.is_none() && !parameter.name.is_empty())
                    .then_some(&parameter.name[..]);
                let element_bytes = object.element_bytes.or(parameter.element_bytes);
                memory.set_name(*argument, name, element_bytes);
            }
        }
        copies
    }
}
