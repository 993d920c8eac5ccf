//! A workload, with all that can be worked out before it runs.

mod client_sms;
mod kernel;

use std::collections::BTreeMap;

use blockwave_base::Ps;
use blockwave_base::limits::{MAX_STORED_BLOCKS, Overrun};
use blockwave_gpu::design::Design;
use blockwave_gpu::{Arithmetic, Floorplan, Gpu, Scheduler, Sharing};
use blockwave_model::Model;

use self::client_sms::client_sms;
use crate::shortcuts::Shortcuts;
use crate::workload::Workload;

pub(crate) use self::kernel::{EMPTY_BLOCK_PS, KernelPlan};

const DEFAULT_STREAM: u32 = 0;

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub gpu: Gpu,
    pub design: Design,
    pub floorplan: Option<Floorplan>,
    pub scheduler: Scheduler,
    pub sharing: Sharing,
    pub arithmetic: Arithmetic,
    pub shortcuts: Shortcuts,
    pub model: Model,
    pub processes: Vec<ProcessPlan>,
    pub kernels: Vec<KernelPlan>,
    pub launches: Vec<(u32, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) struct ProcessPlan {
    /// Whether it may use each SM.
    pub sms: Vec<bool>,
    pub sm_count: u32,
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
        order_streams(&mut kernels);
        let stored = launches
            .iter()
            .map(|&(_, kernel)| kernels[kernel].least_stored());
        if stored.fold(0, u64::saturating_add) > MAX_STORED_BLOCKS {
            return Err(Overrun::Blocks);
        }
        let counts: Vec<u32> = workload.processes.iter().map(|it| it.sm_count).collect();
        let processes = workload.processes.iter().zip(client_sms(&gpu, &counts));
        let processes = processes.map(|(process, sms)| ProcessPlan {
            sms,
            sm_count: process.sm_count,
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
            model: Model::new(&gpu),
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

    /// Whether processes take turns.
    pub fn is_sliced(&self) -> bool {
        self.sharing == Sharing::TimeSlice && self.active_processes().len() > 1
    }
}

/// A stream is first in, first out. The default stream also waits for all of its process's earlier
/// work, and holds back all later work.
fn order_streams(kernels: &mut [KernelPlan]) {
    let mut order: Vec<usize> = (0..kernels.len()).collect();
    order.sort_by_key(|&index| kernels[index].launch_ps);
    let mut latest_by_process: BTreeMap<usize, BTreeMap<u32, usize>> = BTreeMap::new();
    for index in order {
        let stream = kernels[index].stream;
        let latest = latest_by_process.entry(kernels[index].process).or_default();
        let after: Vec<usize> = if stream == DEFAULT_STREAM {
            std::mem::take(latest).into_values().collect()
        } else {
            let earlier = latest.get(&stream).or(latest.get(&DEFAULT_STREAM));
            earlier.copied().into_iter().collect()
        };
        latest.insert(stream, index);
        for &earlier in &after {
            kernels[earlier].followers.push(index);
        }
        kernels[index].after = after;
    }
}
