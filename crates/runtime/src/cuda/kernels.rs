//! What a kernel needs of an SM: its attributes, and the occupancy calls.

use std::collections::BTreeMap;

use blockwave_gpu::occupancy::{BlockNeeds, occupancy};
use blockwave_gpu::{Arithmetic, SHARED_BYTES_WITHOUT_OPT_IN, WARP_SIZE};
use blockwave_program::pointer;

use super::errors::{Error, Status, result_pointer};
use crate::native::Call;
use crate::process::Process;

const MAX_DYNAMIC_SHARED_ATTRIBUTE: u64 = 8;

pub struct Settings {
    /// The dynamic shared memory that kernels have opted in to, by their callable.
    dynamic_bytes: BTreeMap<usize, u32>,
    /// What the user has given, by the kernel's name.
    registers: BTreeMap<String, u32>,
}

impl Settings {
    pub fn new(registers: BTreeMap<String, u32>) -> Self {
        Self {
            dynamic_bytes: BTreeMap::new(),
            registers,
        }
    }
}

/// What a launch of one kernel may ask for.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub callable: usize,
    pub static_bytes: u32,
    pub most_dynamic_bytes: u32,
    pub most_threads: u32,
    registers: u32,
    pub are_registers_estimated: bool,
}

impl Kernel {
    pub fn at(process: &mut Process, function: u64) -> Result<Self, Error> {
        let callable = pointer::callable(function).ok_or(Error::INVALID_FUNCTION)?;
        let found = process.program.callables.get(callable);
        let kernel = (found.and_then(|it| it.kernel.as_ref())).ok_or(Error::INVALID_FUNCTION)?;
        let given = found
            .and_then(|it| process.cuda.settings.registers.get(&it.name))
            .copied();
        let registers = given.unwrap_or_else(|| process.machine.estimate_registers(kernel));
        let limits = &process.cuda.device.gpu.limits;
        let by_default = (limits
            .shared_bytes_per_block
            .min(SHARED_BYTES_WITHOUT_OPT_IN))
        .saturating_sub(kernel.static_shared_bytes);
        Ok(Self {
            callable,
            registers,
            are_registers_estimated: given.is_none(),
            static_bytes: kernel.static_shared_bytes,
            most_dynamic_bytes: *process
                .cuda
                .settings
                .dynamic_bytes
                .get(&callable)
                .unwrap_or(&by_default),
            most_threads: (kernel.most_threads.unwrap_or(u32::MAX)).min(limits.threads_per_block),
        })
    }

    /// An estimate never stops a launch, so it is lowered until one block fits.
    pub fn registers(&self, process: &Process, threads: u32) -> u32 {
        let gpu = &process.cuda.device.gpu;
        let fits = |&registers: &u32| {
            let needs = BlockNeeds {
                threads,
                registers: Some(registers),
                shared_bytes: 0,
                barriers: 1,
            };
            !self.are_registers_estimated
                || occupancy(gpu, &needs, Arithmetic::Hardware).blocks_per_sm > 0
        };
        (1..=self.registers).rev().find(fits).unwrap_or(1)
    }

    pub fn blocks_per_sm(&self, process: &Process, threads: u32, dynamic_bytes: u64) -> u32 {
        if dynamic_bytes > self.most_dynamic_bytes.into() || threads > self.most_threads {
            return 0;
        }
        let needs = BlockNeeds {
            threads,
            registers: Some(self.registers(process, threads)),
            shared_bytes: self.static_bytes + dynamic_bytes as u32,
            barriers: 1,
        };
        occupancy(&process.cuda.device.gpu, &needs, Arithmetic::Hardware).blocks_per_sm
    }
}

/// The other attributes are hints.
pub fn set_attribute(process: &mut Process, call: &Call) -> Status {
    let [function, attribute, value] = call.get();
    let kernel = Kernel::at(process, function)?;
    if attribute == MAX_DYNAMIC_SHARED_ATTRIBUTE {
        let most = process.cuda.device.gpu.limits.shared_bytes_per_block;
        if value > most.saturating_sub(kernel.static_bytes).into() {
            return Err(Error::INVALID_VALUE.into());
        }
        process
            .cuda
            .settings
            .dynamic_bytes
            .insert(kernel.callable, value as u32);
    }
    Ok(())
}

pub fn describe(process: &mut Process, call: &Call) -> Status {
    let [function, static_bytes, dynamic_bytes, threads, registers] = call.get();
    let kernel = Kernel::at(process, function)?;
    process.store_64(static_bytes, kernel.static_bytes.into())?;
    process.store_32(dynamic_bytes, kernel.most_dynamic_bytes)?;
    process.store_32(registers, kernel.registers)?;
    Ok(process.store_32(threads, kernel.most_threads)?)
}

fn note_on_registers(process: &mut Process, kernel: Kernel) {
    if kernel.are_registers_estimated {
        process.note(
            "Occupancy is worked out with an estimate of the kernel's registers. A real \
             compiler may use more or fewer.",
        );
    }
}

pub fn active_blocks(process: &mut Process, call: &Call) -> Status {
    let [to, function, threads, dynamic_bytes] = call.get();
    let kernel = Kernel::at(process, function)?;
    let threads = u32::try_from(threads).ok().filter(|&threads| threads > 0);
    let blocks = kernel.blocks_per_sm(process, threads.ok_or(Error::INVALID_VALUE)?, dynamic_bytes);
    note_on_registers(process, kernel);
    Ok(process.store_32(result_pointer(to)?, blocks)?)
}

/// The largest block with the most resident threads.
pub fn best_block_size(process: &mut Process, call: &Call) -> Status {
    /// In the units of the budget.
    const SEARCH_WORK: u64 = 10_000;
    let [grid_to, threads_to, function, dynamic_bytes, limit] = call.get();
    let kernel = Kernel::at(process, function)?;
    let largest = match limit {
        0 => kernel.most_threads,
        _ => limit.min(kernel.most_threads.into()) as u32,
    };
    let sizes = (1..=largest.div_ceil(WARP_SIZE)).map(|warps| largest.min(warps * WARP_SIZE));
    let (threads, blocks) = sizes
        .map(|threads| {
            (
                threads,
                kernel.blocks_per_sm(process, threads, dynamic_bytes),
            )
        })
        .filter(|&(_, blocks)| blocks > 0)
        .max_by_key(|&(threads, blocks)| (threads * blocks, threads))
        .unwrap_or_default();
    process.machine.budget.spend(SEARCH_WORK);
    note_on_registers(process, kernel);
    process.store_32(
        result_pointer(grid_to)?,
        blocks * process.cuda.device.sm_count,
    )?;
    Ok(process.store_32(result_pointer(threads_to)?, threads)?)
}
