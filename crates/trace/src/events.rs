//! The moments at which the picture changes.

use blockwave_base::Ps;

use crate::skip::around;
use crate::{BatchEnd, BlockRun, Drain, Trace};

impl Trace {
    /// The first time after `time_ps` at which a block or item starts or ends, a kernel is
    /// launched, or the GPU changes hands.
    pub fn next_event(&self, time_ps: Ps) -> Option<Ps> {
        let runs = (self.slots()).filter_map(|(sm, slot)| self.next_run(sm, slot, time_ps));
        let events = self.events_near(time_ps, runs);
        events.filter(|&at_ps| at_ps > time_ps).min()
    }

    /// The last such time before `time_ps`.
    pub fn previous_event(&self, time_ps: Ps) -> Option<Ps> {
        let before_ps = time_ps.checked_sub(1)?;
        let runs = self.slots().flat_map(|(sm, slot)| {
            let previous = self.previous_run(sm, slot, before_ps);
            previous
                .into_iter()
                .chain(self.next_run(sm, slot, before_ps))
        });
        let events = self.events_near(before_ps, runs);
        events.filter(|&at_ps| at_ps < time_ps).max()
    }

    /// The released name of [`Self::batch_ends`].
    #[doc(hidden)]
    pub fn barriers(&self, from_ps: Ps, to_ps: Ps) -> impl Iterator<Item = BatchEnd> {
        self.batch_ends(from_ps, to_ps)
    }

    /// The batches that drained between two times, both included, by SM and then by time.
    pub fn batch_ends(&self, from_ps: Ps, to_ps: Ps) -> impl Iterator<Item = BatchEnd> {
        let domains = (self.timelines.iter())
            .flat_map(|timeline| timeline.drains.iter().map(move |drains| (timeline, drains)));
        domains.flat_map(move |(timeline, drains)| {
            let after = move |&own_ps: &Ps| {
                let span = |drain: &Drain| (drain.free_ps, drain.last_end_ps);
                let [_, next] = around(&timeline.skips, &drains.list, span, own_ps, &mut 0);
                next.map(|found| found.entry.last_end_ps + found.shift_ps)
            };
            let own_ps = timeline.clock.reading(from_ps.min(self.end_ps));
            std::iter::successors(after(&own_ps.saturating_sub(1)), after)
                .map(move |own_ps| timeline.clock.host_end(own_ps))
                .skip_while(move |&at_ps| at_ps < from_ps)
                .take_while(move |&at_ps| at_ps <= to_ps)
                .map(|at_ps| BatchEnd {
                    sms: drains.sms.clone(),
                    at_ps,
                })
        })
    }

    fn events_near(
        &self,
        time_ps: Ps,
        runs: impl Iterator<Item = BlockRun>,
    ) -> impl Iterator<Item = Ps> {
        let of_blocks = runs.flat_map(|run| {
            let items = self.items(&run).into_iter().map(|item| item.end_ps);
            items.chain([run.start_ps, run.end_ps])
        });
        let turn = self.turns.partition_point(|turn| turn.end_ps <= time_ps);
        let turns = self.turns[turn.saturating_sub(1)..].iter().take(2);
        of_blocks
            .chain(turns.flat_map(|turn| [turn.start_ps, turn.end_ps]))
            .chain(self.kernels.iter().map(|kernel| kernel.launch_ps))
            .chain([0, self.end_ps])
    }
}
