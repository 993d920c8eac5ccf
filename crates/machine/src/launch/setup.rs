//! What a launch is given, and what follows from that before any block runs.

use blockwave_base::Ps;
use blockwave_engine::{Timing, Workload};
use blockwave_gpu::occupancy::{BlockNeeds, occupancy};
use blockwave_gpu::{Arithmetic, Gpu};
use blockwave_model::{BlockWork, Crowd, Model};
use blockwave_program::{Kernel, Program, Storage, pointer};

use crate::device::{Grid, Shape};
use crate::machine::Machine;
use crate::memory::{Memory, Space};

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
}

/// What gives blocks their places and their times.
pub(super) struct Hardware {
    gpu: Gpu,
    pub sm_count: u32,
    needs: BlockNeeds,
    model: Model,
    pub crowd: Crowd,
    /// Most blocks do just what the one before did.
    last: Option<(BlockWork, Ps)>,
}

impl Hardware {
    pub fn workload(&self, timing: Timing) -> Workload {
        let blocks = self.crowd.grid_blocks;
        Workload::alone(self.gpu.clone(), self.sm_count, blocks, self.needs, timing)
    }

    pub fn time_ps(&mut self, work: BlockWork) -> Ps {
        match self.last {
            Some((last, time_ps)) if last == work => time_ps,
            _ => {
                self.last
                    .insert((work, self.model.counted_ps(&work, &self.crowd)))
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
        let footprint_bytes = footprint_bytes(&machine.memory, &self.arguments);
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
            latencies: model.latencies(footprint_bytes),
        };
        let needs = BlockNeeds {
            threads: shape.threads(),
            registers: None,
            shared_bytes,
            barriers: 1,
        };
        let room = occupancy(&self.gpu, &needs, Arithmetic::Hardware)
            .blocks_per_sm
            .max(1);
        let blocks_on_gpu = shape.blocks().min(u64::from(room * self.sm_count));
        let hardware = Hardware {
            sm_count: self.sm_count,
            needs,
            model,
            crowd: Crowd {
                grid_blocks: shape.blocks(),
                blocks_on_sm: (blocks_on_gpu as u32).div_ceil(self.sm_count),
                blocks_on_gpu,
                footprint_bytes,
            },
            last: None,
            gpu: self.gpu,
        };
        (
            Grid::new(program, kernel.function, shape, &self.arguments),
            hardware,
            copies,
        )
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

fn footprint_bytes(memory: &Memory, arguments: &[u64]) -> u64 {
    let mut arrays = arguments.to_vec();
    arrays.sort_unstable();
    arrays.dedup_by_key(|argument| pointer::object(*argument));
    let objects = arrays.into_iter().filter_map(|it| memory.object(it));
    objects.map(|object| object.bytes).sum()
}
