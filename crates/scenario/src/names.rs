//! The names and defaults that a scenario may leave out.

use blockwave_base::ScenarioError;
use blockwave_gpu::Sharing;

use crate::Scenario;

impl Scenario {
    /// The sharing that the scenario asks for, which its GPU may lack.
    pub fn wanted_sharing(&self) -> Sharing {
        let has_percent = self.processes.iter().any(|it| it.mps_percent.is_some());
        self.sharing.unwrap_or(match has_percent {
            true => Sharing::Mps,
            false => Sharing::TimeSlice,
        })
    }

    /// The name by which kernels refer to a process: its own, or else `p0`, `p1`, …
    pub fn process_name(&self, index: usize) -> String {
        let own = self.processes.get(index).and_then(|it| it.name.clone());
        own.unwrap_or_else(|| format!("p{index}"))
    }

    /// The position of a kernel's process.
    pub fn process_of(&self, kernel: usize) -> Result<usize, ScenarioError> {
        let Some(wanted) = self.kernels.get(kernel).and_then(|it| it.process.as_ref()) else {
            return Ok(0);
        };
        let names = (0..self.processes.len().max(1)).map(|index| self.process_name(index));
        names.clone().position(|it| it == *wanted).ok_or_else(|| {
            let known = names.collect::<Vec<_>>().join(", ");
            let message = format!("No process is named \"{wanted}\". Choose from {known}.");
            ScenarioError::new(format!("kernels[{kernel}].process"), message)
        })
    }

    /// A kernel's own name, or else its default one.
    pub fn kernel_name(&self, index: usize) -> String {
        let own = self.kernels.get(index).and_then(|it| it.name.clone());
        own.unwrap_or_else(|| default_name(self, index))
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
