//! The GPU as the program sees it.

use blockwave_base::{Ps, ScenarioError};
use blockwave_gpu::design::Design;
use blockwave_gpu::{Board, Gpu, GpuSpec, SHARED_BYTES_WITHOUT_OPT_IN, WARP_SIZE};
use blockwave_model::Model;

use super::errors::{Error, Status, result_pointer};
use crate::native::{Answer, Call};
use crate::process::Process;

/// The H100's, in the order of `cudaLimit`.
const LIMITS: [u64; 7] = [1024, 8_650_752, 8 << 20, 2, 2048, 64, 9_830_400];
const HEAP_LIMIT: usize = 2;

pub struct Device {
    pub spec: GpuSpec,
    pub gpu: Gpu,
    pub board: Board,
    pub mps_percent: Option<f64>,
    /// Those that the process may use.
    pub sm_count: u32,
    /// The part of each kernel's time that is spent on starting it.
    pub launch_lead_ps: Ps,
    limits: [u64; LIMITS.len()],
}

impl Device {
    pub fn new(spec: GpuSpec, mps_percent: Option<f64>) -> Result<Self, ScenarioError> {
        let gpu = Gpu::from_spec(&spec)?;
        if let Some(percent) = mps_percent.filter(|it| !(*it > 0.0 && *it <= 100.0)) {
            let message = format!("A percentage is above 0 and at most 100, not {percent}.");
            return Err(ScenarioError::new("mps_percent", message));
        }
        let mps_percent = mps_percent.filter(|&percent| percent < 100.0);
        Ok(Self {
            board: Board::of(&gpu),
            launch_lead_ps: Model::new(&gpu).launch_overhead_ps(),
            sm_count: mps_percent.map_or(gpu.sm_count, |percent| gpu.mps_sm_count(percent)),
            spec,
            gpu,
            mps_percent,
            limits: LIMITS,
        })
    }

    pub fn note_on_mps(&self) -> Option<String> {
        let working = self.gpu.mps_working(self.mps_percent?);
        Some(format!("The program runs under MPS. {working}"))
    }

    /// For `malloc` in kernels.
    pub fn heap_bytes(&self) -> u64 {
        self.limits[HEAP_LIMIT]
    }

    /// What reading or writing this much of its memory takes.
    pub fn time_to_move(&self, bytes: u64) -> Ps {
        let share = Design::of(&self.gpu).rates.dram_share_of_peak;
        (bytes as f64 * 1000.0 / (f64::from(self.gpu.bandwidth_gb_s) * share)) as Ps
    }

    /// How many times slower doubles are than floats.
    pub fn double_ratio(&self) -> u32 {
        match (self.gpu.capability.major(), self.gpu.capability.minor()) {
            (6..=10, 0) => 2,
            (8.., _) => 64,
            _ => 32,
        }
    }

    /// By its number in `cudaDeviceAttr`. What no preset says is as on the H100.
    fn attribute(&self, number: u64) -> u64 {
        let (gpu, limits) = (&self.gpu, &self.gpu.limits);
        let since = |major, minor| u32::from(gpu.capability.at_least(major, minor));
        let value = match number {
            1..=3 => limits.threads_per_block,
            4 => limits.block_z,
            5 => return limits.grid_x,
            7 if since(2, 0) == 0 => 1,
            6 | 7 => return limits.grid_y_and_z,
            8 => (limits.shared_bytes_per_block).min(SHARED_BYTES_WITHOUT_OPT_IN),
            9 | 23 => 65_536,      // Constant memory, a texture's height
            10 | 51 => WARP_SIZE,  // The second is a texture's pitch alignment
            11 => i32::MAX as u32, // The largest pitch
            12 => limits.registers_per_block,
            13 => gpu.clock_mhz * 1000,
            14 | 30 => 512,         // Textures' and surfaces' alignment
            15 | 19 => since(1, 1), // Overlapping copies, mapped host memory
            16 => self.sm_count,
            21 | 22 => 131_072,                      // Textures' widths
            24..=26 => 16_384,                       // Textures with three axes
            27 | 28 | 42 => 32_768,                  // Layered textures
            29 | 43 => 2_048,                        // Their layers
            31 | 41 | 80 => since(2, 0), // Concurrent kernels, unified addresses, local L1
            32 => (self.double_ratio() == 2).into(), // ECC, which the cards for computing have
            36 => self.board.memory_clock_mhz * 1000,
            37 => self.board.bus_bits,
            38 => return gpu.l2_bytes,
            39 => limits.threads_per_sm,
            40 => since(1, 1) + since(6, 0) + since(8, 0), // Copy engines
            75 => gpu.capability.major().into(),
            76 => gpu.capability.minor().into(),
            78 => Design::of(gpu).has_stream_priorities.into(),
            79 => Design::of(gpu).rates.l1_caches_globals.into(),
            81 => limits.shared_bytes_per_sm,
            82 => limits.registers_per_sm,
            83 => since(3, 0), // Managed memory
            87 => self.double_ratio(),
            89..=91 | 95 | 115 => since(6, 0), // Concurrent managed access, cooperative launches
            97 => limits.shared_bytes_per_block,
            106 => limits.blocks_per_sm,
            108 => return u64::from(since(8, 0)) * gpu.l2_bytes / 8 * 5, // Persisting L2
            111 => limits.shared_reserve_bytes,
            120 => since(9, 0), // Clusters
            _ => 0,
        };
        value.into()
    }
}

pub fn attribute(process: &mut Process, call: &Call) -> Answer {
    let [number] = call.get();
    Ok(process.cuda.device.attribute(number))
}

/// Writes its name, and gives the size of its memory.
pub fn describe(process: &mut Process, call: &Call) -> Answer {
    let ([to], device) = (call.get(), &process.cuda.device);
    let name = match device.gpu.preset {
        Some(_) => device.board.driver_name,
        None => &device.gpu.name,
    };
    process.machine.write(to, name.as_bytes())?;
    Ok(device.board.memory_bytes())
}

fn limit(process: &mut Process, which: u64) -> Result<&mut u64, Error> {
    let limits = &mut process.cuda.device.limits;
    (limits.get_mut(which as u32 as usize)).ok_or(Error::INVALID_VALUE)
}

pub fn set_limit(process: &mut Process, call: &Call) -> Status {
    let [which, value] = call.get();
    *limit(process, which)? = value;
    Ok(())
}

pub fn get_limit(process: &mut Process, call: &Call) -> Status {
    let [to, which] = call.get();
    let value = *limit(process, which)?;
    Ok(process.store_64(result_pointer(to)?, value)?)
}
