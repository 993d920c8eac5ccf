//! Adding and removing kernels and processes, and setting how they share the GPU.

use blockwave_gpu::Sharing;

use crate::ways::clear_partitions;
use crate::{Kernel, Process, Scenario, Way};

impl Scenario {
    /// Edits a process, whether or not the scenario spells it out.
    pub fn edit_process(&mut self, index: usize, edit: impl FnOnce(&mut Process)) {
        if self.processes.is_empty() {
            self.processes.push(Process::default());
        }
        if let Some(process) = self.processes.get_mut(index) {
            edit(process);
        }
        if self.processes == [Process::default()] {
            self.processes.clear();
        }
    }

    /// A percentage below 100 turns MPS on, in place of any partitions.
    pub fn set_mps_percent(&mut self, process: usize, percent: f64) {
        let is_capped = percent < 100.0;
        if is_capped && Way::of(self).reserves_sms() {
            clear_partitions(self);
        }
        let uses_mps = self.sharing.is_none()
            && self
                .processes
                .iter()
                .any(|process| process.mps_percent.is_some());
        if (is_capped && self.sharing.is_some())
            || (self.processes.len() > 1 && (is_capped || uses_mps))
        {
            self.sharing = Some(Sharing::Mps);
        }
        self.edit_process(process, |process| {
            process.mps_percent = is_capped.then_some(percent)
        });
    }

    /// Time-slicing knows no percentages, so choosing it clears them. Either way clears any partitions.
    pub fn set_sharing(&mut self, sharing: Sharing) {
        if Way::of(self).reserves_sms() {
            clear_partitions(self);
        }
        self.sharing = Some(sharing);
        if sharing == Sharing::TimeSlice {
            self.processes
                .iter_mut()
                .for_each(|process| process.mps_percent = None);
        }
    }

    /// Adds a copy of a kernel in a stream of its own, and gives its position.
    pub fn add_kernel(&mut self, like: usize) -> usize {
        self.name_kernels();
        if self.kernels.len() == 1 {
            // The default stream would keep the two apart, which is seldom the first question.
            self.kernels[0].stream = self.kernels[0].stream.max(1);
        }
        let stream = self
            .kernels
            .iter()
            .map(|kernel| kernel.stream)
            .max()
            .unwrap_or(0)
            .saturating_add(1);
        self.push_kernel(Kernel {
            stream,
            ..self.kernels[like].clone()
        })
    }

    /// Adds a process that runs a copy of a kernel, and gives that kernel's position.
    pub fn add_process(&mut self, like: usize) -> usize {
        self.name_kernels();
        self.name_processes();
        let is_free = |name: &String| {
            self.processes
                .iter()
                .all(|process| process.name.as_ref() != Some(name))
        };
        let name = (self.processes.len()..)
            .map(|number| format!("p{number}"))
            .find(is_free);
        self.processes.push(Process {
            name: name.clone(),
            ..self.processes[self.process_of(like).unwrap_or(0)].clone()
        });
        if let way @ (Way::Green | Way::Mig) = Way::of(self) {
            way.apply(self);
        }
        self.push_kernel(Kernel {
            process: name,
            ..self.kernels[like].clone()
        })
    }

    /// A process goes with its last kernel. The scenario's only kernel stays.
    pub fn remove_kernel(&mut self, index: usize) {
        if self.kernels.len() == 1 {
            return;
        }
        let process = self.process_of(index).unwrap_or(0);
        if self.kernels.len() > 2 {
            self.name_kernels();
        }
        let name = Some(self.kernel_name(index));
        self.kernels.remove(index);
        for host in self.kernels.iter_mut().filter_map(|it| it.host.as_mut()) {
            host.after.take_if(|after| Some(&*after) == name.as_ref());
        }
        self.remove_process(process);
    }

    /// Whether no kernel belongs to a process.
    pub fn is_empty_process(&self, process: usize) -> bool {
        (0..self.kernels.len()).all(|kernel| self.process_of(kernel) != Ok(process))
    }

    /// A process that still has a kernel stays.
    pub fn remove_process(&mut self, process: usize) {
        if process < self.processes.len() && self.is_empty_process(process) {
            self.name_processes();
            self.processes.remove(process);
        }
    }

    /// Unnamed processes go by their position, which removing one would change.
    fn name_processes(&mut self) {
        self.processes
            .resize_with(self.processes.len().max(1), Process::default);
        for index in 0..self.processes.len() {
            self.processes[index].name = Some(self.process_name(index));
        }
    }

    fn push_kernel(&mut self, kernel: Kernel) -> usize {
        let launch_us = self.kernels.last().map_or(0.0, |last| last.launch_us);
        self.kernels.push(Kernel {
            name: None,
            launch_us,
            ..kernel
        });
        self.name_kernels();
        self.kernels.len() - 1
    }

    fn name_kernels(&mut self) {
        for index in 0..self.kernels.len() {
            // The name that it has been going by comes first.
            let shown = (self.kernels.len() > 1).then(|| self.kernel_name(index));
            let mut names = (shown.into_iter())
                .chain(('A'..='Z').map(String::from))
                .chain((1..).map(|number| format!("K{number}")));
            let is_free = |name: &String| {
                self.kernels
                    .iter()
                    .all(|kernel| kernel.name.as_ref() != Some(name))
            };
            if self.kernels[index].name.is_none() {
                self.kernels[index].name = names.find(is_free);
            }
        }
    }
}
