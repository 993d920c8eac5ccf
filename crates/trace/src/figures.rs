//! The figures that sum up a run.

use blockwave_base::Ps;
use blockwave_gpu::Scheduler;

use crate::skip::weighted;
use crate::{BlockRun, KernelRun, Reasons, StoredRun, Timeline, Trace};

/// Worked out together, on first use.
#[derive(Clone, Debug)]
pub(super) struct Figures {
    /// For each process, the time that its blocks ran, each counted as its part of a full SM.
    slot_time_by_process: Vec<f64>,
    /// Over all SMs, the time with a block running.
    sm_time: f64,
    tail_start_ps: Option<Ps>,
}

impl Trace {
    /// From here to the end, a slot that the run could use stands empty. `None` for equal blocks in
    /// whole waves, and for a deadlock.
    pub fn tail_start_ps(&self) -> Option<Ps> {
        self.figures().tail_start_ps
    }

    /// The share of the allowed slots that hold a running block, over the total time.
    pub fn slot_use(&self) -> f64 {
        let users = || self.processes.iter().filter(|it| !it.slots.is_empty());
        let allowed = (0..self.gpu().sm_count).filter(|&sm| users().any(|it| it.may_use(sm)));
        let slot_time: f64 = self.figures().slot_time_by_process.iter().sum();
        share(slot_time, allowed.count() as f64 * self.elapsed_ps() as f64)
    }

    /// The share of all SMs that have a block running, from time 0 to the end.
    pub fn sm_use(&self) -> f64 {
        let sm_time = f64::from(self.gpu().sm_count) * self.end_ps as f64;
        share(self.figures().sm_time, sm_time)
    }

    /// What nvidia-smi calls utilisation: the share of time in which any kernel is running, on
    /// however few SMs.
    pub fn smi_utilisation(&self) -> f64 {
        let spans = (self.kernels.iter())
            .filter_map(|it| Some((it.start_ps?, it.end_ps.unwrap_or(self.end_ps))));
        let mut spans: Vec<(Ps, Ps)> = spans.collect();
        spans.sort_unstable();
        let mut cover = Cover::default();
        spans
            .into_iter()
            .for_each(|(start, end)| cover.add(start, end));
        share(cover.length_ps as f64, self.end_ps as f64)
    }

    /// A process's part of what all got: of the turns where they take turns, else of the slots.
    pub fn process_share(&self, process: usize) -> f64 {
        let mut got = self.figures().slot_time_by_process.clone();
        if !self.turns.is_empty() {
            got.fill(0.0);
            for turn in &self.turns {
                got[turn.process] += (turn.end_ps - turn.start_ps) as f64;
            }
        }
        share(got.get(process).copied().unwrap_or(0.0), got.iter().sum())
    }

    fn figures(&self) -> &Figures {
        self.figures.get_or_init(|| {
            let mut slot_time_by_process = vec![0.0; self.processes.len()];
            for timeline in &self.timelines {
                for log in &timeline.logs {
                    let spans = log.runs.iter().map(self.weighted_span(timeline));
                    let time: u128 = spans.map(|(start, end)| u128::from(end - start)).sum();
                    let kernel = &self.kernels[log.launch];
                    slot_time_by_process[kernel.process] += time as f64 * sm_part(kernel);
                }
            }
            Figures {
                slot_time_by_process,
                sm_time: self.timelines.iter().map(|it| self.sm_time(it)).sum(),
                tail_start_ps: self.find_tail(),
            }
        })
    }

    fn sm_time(&self, timeline: &Timeline) -> f64 {
        let span = self.weighted_span(timeline);
        let mut covers = vec![Cover::default(); self.gpu().sm_count as usize];
        let add = |run: &StoredRun| {
            let (start, end) = span(run);
            covers[run.sm()].add(start, end);
        };
        if timeline.is_in_start_order() {
            timeline.stored_runs().for_each(add);
        } else {
            let mut runs: Vec<&StoredRun> = timeline.stored_runs().collect();
            runs.sort_by_key(|run| run.start_ps);
            runs.into_iter().for_each(add);
        }
        covers.iter().map(|cover| cover.length_ps as f64).sum()
    }

    fn weighted_span(&self, timeline: &Timeline) -> impl Fn(&StoredRun) -> (Ps, Ps) {
        let last_ps = timeline.clock.reading(self.end_ps);
        let weigh = move |own_ps: Ps| weighted(&timeline.skips, own_ps.min(last_ps));
        move |run| (weigh(run.start_ps), weigh(run.end_ps))
    }

    fn find_tail(&self) -> Option<Ps> {
        let (index, last) = (self.kernels.iter().enumerate()).max_by_key(|(_, it)| it.end_ps)?;
        let wave = Reasons(self).wave(index);
        // Blocks of one wave are dispatched one after another, and so end that much apart.
        let overheads = self.overheads();
        let stagger_ps = wave * overheads.dispatch_ps + overheads.refill_ps;
        let start_ps = match &self.kernels[..] {
            _ if self.deadlock.is_some() => return None,
            [_] if last.grid.count() < wave => last.start_ps?,
            [_] => self.first_slot_to_stay_empty(stagger_ps)?,
            _ => self.first_room_to_stay_empty(index)?,
        };
        let end_ps = self.last_block_end_ps();
        let is_staggered_wave =
            last.grid.count().is_multiple_of(wave) && end_ps - start_ps <= stagger_ps;
        (start_ps < end_ps && !is_staggered_wave).then_some(start_ps)
    }

    /// For a lone kernel.
    fn first_slot_to_stay_empty(&self, stagger_ps: Ps) -> Option<Ps> {
        let timeline = self.timelines.first()?;
        let slots = timeline.slots.len();
        let mut last_ends = vec![0; self.gpu().sm_count as usize * slots];
        timeline.stored_runs().for_each(|run| {
            let last = &mut last_ends[run.sm() * slots + run.slot()];
            *last = run.end_ps.max(*last);
        });
        // Slots that the dispatcher is too slow to keep filled are no part of the tail.
        let last_start_ps = timeline.logs.first()?.runs.last()?.start_ps;
        let not_before_ps = match self.scheduler() {
            Scheduler::Dynamic if !self.is_recorded => last_start_ps.saturating_sub(stagger_ps),
            _ => 0,
        };
        last_ends
            .into_iter()
            .filter(|&end_ps| end_ps >= not_before_ps.max(1))
            .min()
    }

    /// Kernels' slots differ in size, so this looks for room that the last kernel could have used
    /// once no block was left to place.
    fn first_room_to_stay_empty(&self, last: usize) -> Option<Ps> {
        let last_starts = self.timelines.iter().filter_map(|timeline| {
            let own_ps = timeline.stored_runs().map(|run| run.start_ps).max()?;
            Some(timeline.clock.host_start(own_ps))
        });
        let from_ps = last_starts.max()?;
        let kernel = &self.kernels[last];
        let process = &self.processes[kernel.process];
        let sms = (0..self.gpu().sm_count).filter(|&sm| process.may_use(sm));
        let empty_from = sms.filter_map(|sm| {
            let mut runs = self.resident(sm, from_ps);
            runs.retain(|run| process.slots.contains(&run.slot));
            let part = |run: &BlockRun| sm_part(&self.kernels[run.id.kernel]);
            match runs.iter().map(part).sum::<f64>() + sm_part(kernel) < 1.0 + 1e-9 {
                true => Some(from_ps),
                false => runs.iter().map(|run| run.end_ps).min(),
            }
        });
        empty_from.min()
    }
}

/// The length of the union of spans that come in order of their starts.
#[derive(Clone, Default)]
struct Cover {
    until_ps: Ps,
    length_ps: Ps,
}

impl Cover {
    fn add(&mut self, start_ps: Ps, end_ps: Ps) {
        self.length_ps += end_ps.saturating_sub(start_ps.max(self.until_ps));
        self.until_ps = self.until_ps.max(end_ps);
    }
}

/// The part of an SM that one of a kernel's blocks stands for.
fn sm_part(kernel: &KernelRun) -> f64 {
    1.0 / f64::from(kernel.occupancy.blocks_per_sm)
}

fn share(part: f64, whole: f64) -> f64 {
    if whole > 0.0 {
        (part / whole).min(1.0)
    } else {
        0.0
    }
}
