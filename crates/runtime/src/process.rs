//! Everything that a running program has, and what all natives do with it.

use std::rc::Rc;

use blockwave_base::Ps;
use blockwave_machine::{BadAccess, Crash, Finding, Halt, Kind, Limit, Machine};
use blockwave_program::{Program, Site};

use crate::c::{Files, Random};
use crate::cuda::Context;
use crate::native::{Answer, End};
use crate::{Line, limits};

/// What one of the machine's host instructions would take, compiled, on a real CPU.
pub const HOST_STEP_PS: Ps = 250;

pub struct Process {
    pub program: Rc<Program>,
    pub machine: Machine,
    pub files: Files,
    pub random: Random,
    pub open_try_blocks: u32,
    pub cuda: Context,
    pub notes: Vec<String>,
    /// The host's time in library calls and in waiting.
    pub waited_ps: Ps,
}

impl Process {
    /// The host's simulated time.
    pub fn now(&self) -> Ps {
        let computing = self.machine.host_steps().saturating_mul(HOST_STEP_PS);
        computing.saturating_add(self.waited_ps)
    }

    pub fn pass_time(&mut self, span: Ps) {
        self.waited_ps = self.waited_ps.saturating_add(span);
    }

    pub fn pass_time_until(&mut self, time: Ps) {
        self.pass_time(time.saturating_sub(self.now()));
    }

    pub fn note(&mut self, sentences: impl Into<String>) {
        let sentences = sentences.into();
        if self.notes.len() < limits::NOTES && !self.notes.contains(&sentences) {
            self.notes.push(sentences);
        }
    }

    /// Reports a mistake on the host's current line.
    pub fn find(&mut self, kind: Kind, array: Option<&str>, message: String, advice: &str) {
        // Sampling spoils the sizes and pointers that a program computes.
        if !self.machine.is_sampled() {
            let mut finding = Finding::new(kind, self.machine.site(), message, advice);
            finding.array = array.map(str::to_owned);
            self.machine.findings.add(finding);
        }
    }

    pub fn line(&self, site: Site) -> Option<Line> {
        Line::at(site, &self.program.files)
    }

    /// What a message calls the array that `pointer` points into.
    pub fn array_in_words(&self, pointer: u64, passed_as: Option<&str>) -> String {
        let place = self.machine.memory.describe(pointer);
        match (passed_as.or(place.and_then(|place| place.name)), place) {
            (Some(name), _) => format!("`{name}`"),
            (None, Some(place)) => format!("the array from line {}", place.site.line),
            (None, None) => "this pointer".to_owned(),
        }
    }

    pub fn string(&mut self, pointer: u64) -> Answer<Vec<u8>> {
        Ok(self.machine.string(pointer, limits::STRING_BYTES)?)
    }

    pub fn text(&mut self, pointer: u64) -> Answer<String> {
        Ok(String::from_utf8_lossy(&self.string(pointer)?).into_owned())
    }

    pub fn store_64(&mut self, pointer: u64, value: u64) -> Answer<()> {
        Ok(self.machine.write(pointer, &value.to_le_bytes())?)
    }

    pub fn store_32(&mut self, pointer: u64, value: u32) -> Answer<()> {
        Ok(self.machine.write(pointer, &value.to_le_bytes())?)
    }

    pub fn segmentation_fault(&self) -> End {
        Halt::Crashed(Crash::SegmentationFault, self.machine.site()).into()
    }

    pub fn out_of_memory(&self) -> End {
        Halt::Stopped(Limit::Memory, self.machine.site()).into()
    }

    /// For an access whose bounds have been checked, so that only a full memory matters.
    pub fn unless_full(&self, result: Result<(), BadAccess>) -> Answer<()> {
        match result {
            Err(BadAccess::Full) => Err(self.out_of_memory()),
            _ => Ok(()),
        }
    }
}
