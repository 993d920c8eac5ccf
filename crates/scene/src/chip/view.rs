//! Where the blocks are at one moment: waiting, resident, done, or on a trip between these.

use blockwave_sim::{Activity, BlockRun, Ps, Trace};

use crate::Moment;

/// How many blocks are in each stage at some time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Launched, and not yet on an SM.
    pub waiting: u64,
    pub resident: u64,
    /// Saved to memory while another process has the GPU.
    pub paused: u64,
    pub done: u64,
}

impl Counts {
    pub fn at(trace: &Trace, time_ps: Ps) -> Self {
        let resident = (0..trace.gpu().sm_count).flat_map(|sm| trace.resident(sm, time_ps));
        View::new(
            trace,
            Moment {
                time_ps,
                travel_ps: 0,
            },
            resident,
        )
        .counts()
    }
}

pub(super) struct View<'a> {
    pub trace: &'a Trace,
    /// Never past the run's end, while `moment` goes on until the last trip is over.
    pub time_ps: Ps,
    pub moment: Moment,
    /// Started and not ended, by kernel. Asking the trace would search every slot again.
    placed: Vec<u64>,
    paused: u64,
}

impl<'a> View<'a> {
    pub fn new(
        trace: &'a Trace,
        moment: Moment,
        placed_blocks: impl Iterator<Item = BlockRun>,
    ) -> Self {
        let time_ps = moment.time_ps.min(trace.end_ps());
        let (mut placed, mut paused) = (vec![0; trace.kernels().len()], 0);
        let takes_turns = trace.processes().len() > 1;
        for run in placed_blocks {
            placed[run.id.kernel] += 1;
            paused += u64::from(takes_turns && trace.activity(&run, time_ps) == Activity::Paused);
        }
        Self {
            trace,
            time_ps,
            moment,
            placed,
            paused,
        }
    }

    pub fn finished(&self, kernel: usize) -> u64 {
        self.trace
            .started_by(kernel, self.time_ps)
            .saturating_sub(self.placed[kernel])
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        let kernels = self.trace.kernels().iter().enumerate();
        for (index, kernel) in kernels.filter(|(_, kernel)| kernel.launch_ps <= self.time_ps) {
            let (resident, done) = (self.placed[index], self.finished(index));
            counts.waiting += kernel.grid.count() - resident - done;
            counts.resident += resident;
            counts.done += done;
        }
        Counts {
            resident: counts.resident - self.paused,
            paused: self.paused,
            ..counts
        }
    }

    /// How far a block has come from the queue, while it is on its way.
    pub fn arrival(&self, run: &BlockRun) -> Option<f64> {
        self.trip(run, run.start_ps)
    }

    pub fn departure(&self, run: &BlockRun) -> Option<f64> {
        self.trip(run, run.end_ps).filter(|_| run.finished)
    }

    fn trip(&self, run: &BlockRun, leaves_ps: Ps) -> Option<f64> {
        /// Later slots set off a little later, so that a wave reads as single blocks.
        const STAGGER: f64 = 0.35;
        let travel_ps = self.moment.travel_ps;
        let elapsed_ps = self.moment.time_ps.checked_sub(leaves_ps)?;
        let too_brief = run.finished && run.end_ps - run.start_ps < travel_ps;
        if elapsed_ps >= travel_ps || too_brief {
            return None;
        }
        let delay = STAGGER * f64::from(run.slot) / f64::from(self.trace.slots_per_sm().max(1));
        let share =
            ((elapsed_ps as f64 / travel_ps as f64 - delay) / (1.0 - STAGGER)).clamp(0.0, 1.0);
        Some(share * share * (3.0 - 2.0 * share))
    }
}
