//! Whether CUDA accepts a launch.

use blockwave_base::text::{bytes, count};
use blockwave_gpu::Arithmetic;
use blockwave_host::Stream;
use blockwave_machine::{Finding, Kind};
use blockwave_program::Site;
use blockwave_scenario::{self as scenario, Dim};

use super::errors::{Error, Status};
use super::kernels::Kernel;
use super::streams;
use crate::process::Process;

/// The budget's units for all of a launch but its blocks.
pub const LAUNCH_WORK: u64 = 4_000;

#[derive(Clone, Copy, Default)]
pub struct Configuration {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_bytes: u64,
    pub stream_handle: u64,
    pub is_cooperative: bool,
}

/// A launch that CUDA has accepted.
#[derive(Clone)]
pub struct Accepted {
    /// With its name, its shape and its shared memory.
    pub shape: scenario::Kernel,
    pub site: Site,
    pub stream: Stream,
    /// Of the GPU's room for blocks.
    pub share: f64,
}

impl Accepted {
    pub fn name(&self) -> String {
        self.shape.name.clone().unwrap_or_default()
    }
}

fn dim(axes: [u32; 3]) -> Dim {
    let [x, y, z] = axes.map(u64::from);
    Dim { x, y, z }
}

pub fn accept(process: &mut Process, kernel: Kernel, asked: Configuration) -> Status<Accepted> {
    let (name, site) = (
        process.program.callables[kernel.callable].name.clone(),
        process.machine.site(),
    );
    let shape = scenario::Kernel {
        name: Some(name.clone()),
        blocks: Some(dim(asked.grid)),
        threads: dim(asked.block),
        shared_bytes: (kernel.static_bytes)
            .saturating_add(u32::try_from(asked.dynamic_bytes).unwrap_or(u32::MAX)),
        registers: Some(kernel.registers(
            process,
            dim(asked.block).count().min(u32::MAX.into()) as u32,
        )),
        ..scenario::Kernel::timed(1, 1, 1.0)
    };
    match room_for(process, kernel, asked, &shape) {
        Ok((stream, share)) => Ok(Accepted {
            shape,
            site,
            stream,
            share,
        }),
        Err((error, why)) => {
            process.machine.budget.spend(LAUNCH_WORK);
            let message = format!("CUDA refused to launch `{name}`. {why}");
            let unchecked = &mut process.cuda.errors.unchecked;
            if !process.machine.is_sampled() && unchecked.iter().all(|other| other.site != site) {
                let message = format!(
                    "{message} The program never checks for this, and goes on without the \
                     kernel's results."
                );
                let advice = "Change the launch, and call cudaGetLastError() after every launch.";
                unchecked.push(Finding::new(Kind::UncheckedLaunch, site, message, advice));
            }
            process.note(format!("Line {}: {message}", site.line));
            Err(error.into())
        }
    }
}

/// The launch's stream and its share of the GPU, or else CUDA's error and the reason.
fn room_for(
    process: &mut Process,
    kernel: Kernel,
    asked: Configuration,
    shape: &scenario::Kernel,
) -> Result<(Stream, f64), (Error, String)> {
    let stream = streams::stream(process, asked.stream_handle);
    let device = &process.cuda.device;
    // CUDA 13.0 has this one error for every bad shape.
    scenario::launch::check(&device.gpu, 0, shape, Arithmetic::Hardware)
        .map_err(|refusal| (Error::INVALID_VALUE, refusal.message))?;
    let threads = shape.threads.count() as u32;
    if threads > kernel.most_threads {
        let [most, threads] = [kernel.most_threads, threads].map(count);
        let why = format!(
            "Its __launch_bounds__ allow {most} threads in a block, and this one asks for \
             {threads}."
        );
        return Err((Error::INVALID_VALUE, why));
    }
    if asked.dynamic_bytes > kernel.most_dynamic_bytes.into() {
        let (wanted, most) = (bytes(asked.dynamic_bytes), bytes(kernel.most_dynamic_bytes));
        let why = format!(
            "It asks for {wanted} of dynamic shared memory, and may have {most}. For more, call \
             cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize first."
        );
        return Err((Error::INVALID_VALUE, why));
    }
    let stream = stream.map_err(|error| (error, "Its stream doesn't exist.".to_owned()))?;
    let blocks = dim(asked.grid).count();
    let room = kernel.blocks_per_sm(process, threads, asked.dynamic_bytes) * device.sm_count;
    if asked.is_cooperative && blocks > room.into() {
        let (room, blocks) = (count(room), count(blocks));
        let why = format!(
            "A cooperative launch needs all its {blocks} blocks on the GPU at once, and only \
             {room} fit."
        );
        return Err((Error::COOPERATIVE_TOO_LARGE, why));
    }
    let least = 1.0 / f64::from(device.gpu.limits.resident_kernels);
    Ok((stream, (blocks as f64 / f64::from(room)).clamp(least, 1.0)))
}
