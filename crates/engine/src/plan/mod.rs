//! A workload, with all that can be worked out before it runs.

mod kernel;

use std::collections::BTreeMap;

use blockwave_base::Ps;
use blockwave_base::limits::{MAX_STORED_BLOCKS, Overrun};
use blockwave_gpu::design::Design;
use blockwave_gpu::partitions::Partition;
use blockwave_gpu::{Arithmetic, Floorplan, Gpu, Scheduler, Sharing};
use blockwave_host::{Step, StreamOrder};
use blockwave_model::Model;

use crate::shortcuts::Shortcuts;
use crate::workload::Workload;

pub(crate) use self::kernel::{EMPTY_BLOCK_PS, KernelPlan};

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub gpu: Gpu,
    pub design: Design,
    pub floorplan: Option<Floorplan>,
    pub scheduler: Scheduler,
    pub sharing: Sharing,
    pub arithmetic: Arithmetic,
    pub shortcuts: Shortcuts,
    /// One for each memory: the whole GPU's, or each MIG instance's.
    pub models: Vec<Model>,
    pub calls: Option<Vec<Step>>,
    pub processes: Vec<ProcessPlan>,
    pub kernels: Vec<KernelPlan>,
    pub launches: Vec<(u32, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) struct ProcessPlan {
    /// Whether it may use each SM.
    pub sms: Vec<bool>,
    pub sm_count: u32,
    pub is_partition: bool,
    /// A position among the models.
    pub memory: usize,
    pub cpu_ps: Ps,
    pub rounds: u32,
}

impl Plan {
    pub fn new(workload: Workload, shortcuts: Shortcuts) -> Result<Self, Overrun> {
        let Workload {
            gpu,
            arithmetic,
            launches,
            ..
        } = workload;
        let kernels = workload.kernels.into_iter();
        let mut kernels: Vec<_> = kernels
            .map(|it| KernelPlan::new(it, &gpu, arithmetic))
            .collect();
        if workload.calls.is_none() {
            order_streams(&mut kernels);
        }
        let stored = launches
            .iter()
            .map(|&(_, kernel)| kernels[kernel].least_stored());
        if stored.fold(0, u64::saturating_add) > MAX_STORED_BLOCKS {
            return Err(Overrun::Blocks);
        }
        let partitions = workload.processes.iter().map(|it| it.partition);
        let has_instances = partitions
            .clone()
            .any(|it| matches!(it, Some(Partition::Mig(_))));
        let memories = partitions.take(if has_instances { usize::MAX } else { 1 });
        let models = memories
            .map(|it| Model::new(&Partition::memory_of(it, &gpu)))
            .collect();
        let processes = workload.processes.into_iter().enumerate();
        let processes = processes.map(|(index, process)| ProcessPlan {
            sm_count: process.sms.iter().filter(|&&is_allowed| is_allowed).count() as u32,
            sms: process.sms,
            is_partition: process.partition.is_some(),
            memory: if has_instances { index } else { 0 },
            cpu_ps: process.cpu_ps,
            rounds: process.rounds,
        });
        Ok(Self {
            design: *Design::of(&gpu),
            floorplan: Floorplan::of(&gpu),
            scheduler: workload.scheduler,
            sharing: workload.sharing,
            arithmetic,
            shortcuts,
            models,
            calls: workload.calls,
            gpu,
            processes: processes.collect(),
            kernels,
            launches,
        })
    }

    /// The processes that have kernels.
    pub fn active_processes(&self) -> Vec<usize> {
        let has_kernels = |&process: &usize| self.kernels.iter().any(|it| it.process == process);
        (0..self.processes.len()).filter(has_kernels).collect()
    }

    /// The position among the models of the memory that a kernel uses.
    pub fn memory_of(&self, kernel: usize) -> usize {
        self.processes[self.kernels[kernel].process].memory
    }

    /// Whether processes take turns.
    pub fn is_sliced(&self) -> bool {
        self.sharing == Sharing::TimeSlice && self.active_processes().len() > 1
    }
}

fn order_streams(kernels: &mut [KernelPlan]) {
    let mut order: Vec<usize> = (0..kernels.len()).collect();
    order.sort_by_key(|&index| kernels[index].launch_ps);
    let mut by_process: BTreeMap<usize, StreamOrder> = BTreeMap::new();
    for index in order {
        let streams = by_process.entry(kernels[index].process).or_default();
        let after = streams.add(kernels[index].stream, true, index);
        for &earlier in &after {
            kernels[earlier].followers.push(index);
        }
        kernels[index].after = after;
    }
}
