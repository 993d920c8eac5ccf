//! What tails and small grids may cost in a trace. The times are measured, and the rest is worked out.

use std::collections::HashMap;
use std::sync::Arc;

use blockwave_sim::gpu::Gpu;
use blockwave_sim::occupancy::occupancy;
use blockwave_sim::scenario::{Arithmetic, GpuSpec, Kernel};
use blockwave_sim::text::{count, decimal, duration, percent, plural};
use blockwave_sim::{Ps, Scenario, ScenarioError};

use super::{Launch, Traced};
use crate::paste::card;

pub const MEASURED_AND_SIMULATED: &str = "The profiler measured the times, the shapes, the registers and the shared memory. Blockwave works out the occupancy, the waves and the idle SMs from those. The possible loss is an upper limit: it counts all the room that the last wave leaves empty, although a kernel may be just as fast without that room.";

/// nsys prints each of the two parts of shared memory to 0.001 MB.
const ROUNDING_BYTES: u32 = 1000;

/// How one launch fills the GPU.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fit {
    pub blocks_per_sm: u32,
    pub occupancy: f64,
    pub waves: f64,
    /// Those that the last wave has no block for.
    pub idle_sms: u32,
    /// The part of its time that belongs to room that the last wave leaves empty.
    pub loss_ps: Ps,
}

/// Launches of one kernel with one shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    /// Positions among the trace's launches.
    pub launches: Vec<usize>,
    pub time_ps: Ps,
    pub loss_ps: Ps,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tails {
    spec: GpuSpec,
    pub gpu: Gpu,
    /// For each launch. `None` where the trace doesn't give its shape, or where it can't run on this GPU.
    pub fits: Vec<Option<Fit>>,
    /// The largest loss comes first.
    pub groups: Vec<Group>,
}

impl Traced {
    /// The GPU of the first launch, if the trace tells enough of it, and what is doubtful about that.
    pub fn gpu(&self) -> (Option<GpuSpec>, Option<String>) {
        let position = self.launches.first().and_then(|launch| launch.device);
        let Some(device) = self.devices.get(position.unwrap_or(0)) else {
            return (
                None,
                Some("The trace doesn't give the whole name of its GPU.".to_owned()),
            );
        };
        let (spec, name) = (
            card::of_device(device),
            device.name.as_deref().unwrap_or("its GPU"),
        );
        let doubt = match &spec {
            None => Some(format!(
                "The trace doesn't give the SM count of {name}, and Blockwave has no preset for it."
            )),
            Some(_) if self.launches.iter().any(|launch| launch.device != position) => {
                Some(format!(
                    "The launches ran on several GPUs. They are shown together, and all are worked out for {name}."
                ))
            }
            Some(_) if device.sm_count.is_none() => Some(format!(
                "The trace gives only the name {name}, so the SM count is that of the preset."
            )),
            Some(_) => None,
        };
        (spec, doubt)
    }

    pub fn time_ps(&self, launch: usize) -> Ps {
        let span = &self.schedule.tasks[self.launches[launch].task].span;
        span.end - span.start
    }
}

impl Launch {
    fn kernel(&self, gpu: &Gpu) -> Option<Kernel> {
        // Rounding may have taken the largest size that launches past its limit.
        let most = gpu.limits.shared_bytes_per_block;
        let is_rounded_up =
            self.static_shared_bytes.is_none() && self.rough_shared_bytes <= most + ROUNDING_BYTES;
        let shared_bytes = self
            .rough_shared_bytes
            .min(if is_rounded_up { most } else { u32::MAX });
        Some(Kernel {
            blocks: Some(self.blocks.filter(|grid| grid.count() > 0)?),
            threads: self.threads.filter(|block| block.count() > 0)?,
            registers: self.registers.filter(|&registers| registers > 0),
            shared_bytes,
            ..Kernel::timed(1, 1, 1.0)
        })
    }

    /// Such as `<<<dim3(16, 16), 256>>>`.
    pub fn shape(&self) -> String {
        let [blocks, threads] =
            [self.blocks, self.threads].map(|dim| dim.map_or("?".to_owned(), |it| it.to_string()));
        format!("<<<{blocks}, {threads}>>>")
    }
}

impl Fit {
    /// Without its loss.
    fn of(launch: &Launch, gpu: &Gpu) -> Option<Self> {
        let kernel = launch.kernel(gpu)?;
        let (fit, blocks) = (
            occupancy(gpu, &kernel.needs(), Arithmetic::Hardware),
            kernel.grid()?.count(),
        );
        let wave = Some(u64::from(fit.blocks_per_sm * gpu.sm_count)).filter(|&wave| wave > 0)?;
        let last_wave = (blocks - 1) % wave + 1;
        Some(Self {
            blocks_per_sm: fit.blocks_per_sm,
            occupancy: fit.share,
            waves: blocks as f64 / wave as f64,
            idle_sms: u64::from(gpu.sm_count).saturating_sub(last_wave) as u32,
            loss_ps: 0,
        })
    }

    fn lost_share(self) -> f64 {
        1.0 - self.waves / self.waves.ceil()
    }
}

impl Tails {
    pub fn new(traced: &Traced, spec: GpuSpec) -> Result<Self, ScenarioError> {
        let gpu = Gpu::from_spec(&spec)?;
        let (mut known, mut groups, mut fits) = (HashMap::new(), Vec::<Group>::new(), Vec::new());
        for (position, launch) in traced.launches.iter().enumerate() {
            let shapes =
                [launch.blocks, launch.threads].map(|dim| dim.map(|it| [it.x, it.y, it.z]));
            let name = launch.name.as_ref().map(|name| Arc::as_ptr(name).addr());
            let key = (name, shapes, launch.registers, launch.rough_shared_bytes);
            let (group, fit) = *known.entry(key).or_insert_with(|| {
                groups.push(Group {
                    launches: Vec::new(),
                    time_ps: 0,
                    loss_ps: 0,
                });
                (groups.len() - 1, Fit::of(launch, &gpu))
            });
            let (group, time_ps) = (&mut groups[group], traced.time_ps(position));
            let loss_ps = fit.map_or(0, |fit| (time_ps as f64 * fit.lost_share()).round() as Ps);
            group.launches.push(position);
            group.time_ps = group.time_ps.saturating_add(time_ps);
            group.loss_ps = group.loss_ps.saturating_add(loss_ps);
            fits.push(fit.map(|fit| Fit { loss_ps, ..fit }));
        }
        groups.sort_by_key(|group| std::cmp::Reverse(group.loss_ps));
        Ok(Self {
            spec,
            gpu,
            fits,
            groups,
        })
    }

    /// The launch of a group that may lose most.
    pub fn costliest(&self, group: &Group) -> usize {
        let loss_ps = |launch: &usize| self.fits[*launch].map(|fit| fit.loss_ps);
        group
            .launches
            .iter()
            .copied()
            .rev()
            .max_by_key(loss_ps)
            .unwrap_or_default()
    }

    pub fn summary(&self) -> String {
        let sum = |part: fn(&Group) -> Ps| self.groups.iter().map(part).fold(0, Ps::saturating_add);
        let (time_ps, loss_ps) = (sum(|it| it.time_ps), sum(|it| it.loss_ps));
        let unknown = match self.fits.iter().filter(|fit| fit.is_none()).count() as u64 {
            0 => String::new(),
            launches => format!(
                " That leaves out {}, for lack of a shape that fits this GPU.",
                plural(launches, "launch")
            ),
        };
        format!(
            "Tails and small grids may cost up to {}, which is {} of the kernels' time.{unknown}",
            duration(loss_ps),
            percent(loss_ps as f64 / time_ps.max(1) as f64)
        )
    }

    /// The cells of a group's row, under [`Self::HEADINGS`].
    pub fn cells(&self, group: &Group) -> [String; 6] {
        let fit = self.fits[group.launches[0]];
        let worked = |figure: &dyn Fn(Fit) -> String| fit.map_or("–".to_owned(), figure);
        [
            count(group.launches.len() as u64),
            duration(group.time_ps),
            worked(&|fit| percent(fit.occupancy)),
            worked(&|fit| waves(fit.waves)),
            worked(&|fit| count(fit.idle_sms)),
            worked(&|_| duration(group.loss_ps)),
        ]
    }

    pub const HEADINGS: [&str; 6] = [
        "Launches",
        "Measured time",
        "Occupancy",
        "Waves",
        "Idle SMs",
        "Possible loss",
    ];

    /// How a launch's figures come about.
    pub fn working(&self, traced: &Traced, launch: usize) -> String {
        let (Some(fit), Some(grid)) = (self.fits[launch], traced.launches[launch].blocks) else {
            return "The trace doesn't give a shape for this launch that fits this GPU.".to_owned();
        };
        let idle = match fit.idle_sms {
            0 => String::new(),
            sms => format!(" The last wave has no block for {}.", plural(sms, "SM")),
        };
        let loss = match fit.loss_ps {
            0 => "No room stays empty.".to_owned(),
            loss_ps => format!(
                "So {} of the room stays empty, which is worth up to {} of the measured {}.",
                percent(fit.lost_share()),
                duration(loss_ps),
                duration(traced.time_ps(launch))
            ),
        };
        format!(
            "An SM holds {} of this kernel, which is {} occupancy. The grid is {} ÷ ({} × {}) = {} waves.{idle} {loss}",
            plural(fit.blocks_per_sm, "block"),
            percent(fit.occupancy),
            plural(grid.count(), "block"),
            fit.blocks_per_sm,
            plural(self.gpu.sm_count, "SM"),
            waves(fit.waves)
        )
    }

    /// One launch on its own. Each wave gets an equal part of the measured time.
    pub fn scenario(&self, traced: &Traced, launch: usize) -> Option<Scenario> {
        let (found, fit) = (&traced.launches[launch], self.fits[launch]?);
        let time_ps = traced.time_ps(launch);
        let mut kernel = Kernel {
            name: Some(found.short_name.to_string()),
            ..found.kernel(&self.gpu)?
        };
        let block_ns = (time_ps as f64 / 1e3 / fit.waves.ceil()).round().max(1.0);
        kernel.block_us = Kernel::timed(1, 1, block_ns / 1e3).block_us;
        Some(Scenario {
            title: Some(format!(
                "Launch {} of a trace, measured at {}. The time of each block is a guess.",
                count(launch as u64 + 1),
                duration(time_ps)
            )),
            gpu: self.spec.clone(),
            kernels: vec![kernel],
            ..Scenario::default()
        })
    }
}

/// A tiny grid must not look like none.
fn waves(waves: f64) -> String {
    decimal(waves, if waves < 0.01 { 4 } else { 2 })
}
