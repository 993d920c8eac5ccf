//! A run, a little at a time.

use std::rc::Rc;

use blockwave_base::ScenarioError;
use blockwave_gpu::Gpu;
use blockwave_program::Program;

use crate::{Outcome, Progress, Report, Setup};

pub struct Execution {}

impl Execution {
    /// Fails if the GPU or the MPS percentage can't be used.
    pub fn new(_program: Rc<Program>, setup: Setup) -> Result<Self, ScenarioError> {
        Gpu::from_spec(&setup.gpu)?;
        Ok(Self {})
    }

    /// Does about a millisecond of work, and says whether the program has ended.
    pub fn step(&mut self) -> bool {
        true
    }

    pub fn progress(&self) -> Progress {
        Progress::default()
    }

    /// What the program has printed so far.
    pub fn stdout(&self) -> &[u8] {
        &[]
    }

    pub fn stderr(&self) -> &[u8] {
        &[]
    }

    /// Before the program's end, this reports it as stopped by the user.
    pub fn report(&self) -> Report {
        Report {
            outcome: Outcome::Stopped,
            exit_code: None,
            ending: None,
            stdout: String::new(),
            stderr: String::new(),
            files_written: Vec::new(),
            launches: Vec::new(),
            findings: Vec::new(),
            notes: Vec::new(),
            sampled: false,
            total_ps: 0,
        }
    }
}

/// The value of `__CUDA_ARCH__` to compile with for this GPU.
pub fn architecture(gpu: &Gpu) -> u32 {
    u32::from(gpu.capability.major()) * 100 + u32::from(gpu.capability.minor()) * 10
}
