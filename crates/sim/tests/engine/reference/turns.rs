//! The naive engine's time-slicing.

use blockwave_sim::Ps;
use blockwave_sim::overheads::Switching;

use super::Naive;

impl Naive<'_> {
    pub(super) fn take_turns(&mut self) {
        let overheads = *self.setting.overheads();
        let (count, pauses) = (
            self.contexts.len(),
            overheads.switching == Switching::Anytime,
        );
        let (mut last, mut first_to_ask) = (None, None);
        while (0..count).any(|context| self.can_go_on(context)) {
            let first = first_to_ask.unwrap_or(last.map_or(0, |last| last + 1));
            let mut in_turn = (first..first + count).map(|context| context % count);
            let Some(next) = in_turn.find(|&it| self.wants_gpu(it)) else {
                let launches = self.launches.iter().filter_map(|it| it.host_ps);
                self.now_ps = (launches.filter(|&at| at > self.now_ps).min()).expect("a launch");
                continue;
            };
            if let Some(last) = last.replace(next).filter(|&last| last != next) {
                self.now_ps += overheads.switch_ps + self.moving_ps(last) + self.moving_ps(next);
            }
            let is_contested =
                |naive: &Self| (0..count).any(|other| other != next && naive.wants_gpu(other));
            let ask = self
                .next_launch_by_another(next)
                .filter(|_| !is_contested(self));
            first_to_ask = ask.map(|(_, context)| context);
            let (mut slice_left_ps, mut is_up) = (overheads.slice_ps, false);
            loop {
                if slice_left_ps == 0 {
                    is_up |= is_contested(self);
                    let ask = ask.filter(|_| !is_up);
                    slice_left_ps =
                        ask.map_or(overheads.slice_ps, |(at_ps, _)| at_ps - self.now_ps);
                }
                self.instant(next, is_up && !pauses);
                if !self.wants_gpu(next) || (is_up && self.can_hand_over(next)) {
                    break;
                }
                let event_ps = self.time_to_next_event(next);
                if event_ps.is_none() && !(pauses && (0..count).any(|it| self.can_go_on(it))) {
                    return;
                }
                let wait_ps = event_ps.unwrap_or(Ps::MAX).min(slice_left_ps);
                self.pass(next, wait_ps);
                slice_left_ps -= wait_ps;
            }
        }
    }

    fn next_launch_by_another(&self, context: usize) -> Option<(Ps, usize)> {
        let launches = (0..self.launches.len())
            .filter_map(|it| Some((self.launches[it].host_ps?, self.context_of(it))));
        launches
            .filter(|&(at_ps, owner)| owner != context && at_ps > self.now_ps)
            .min()
    }

    /// What a context's warps add to a switch.
    fn moving_ps(&self, context: usize) -> Ps {
        let gpu = self.setting.gpu();
        let warps = self.launches_of(context).map(|launch| {
            let kernel = &self.setting.kernels()[launch];
            let wave = kernel.occupancy.blocks_per_sm * gpu.sm_count;
            kernel.grid.count().min(wave.into()) * u64::from(kernel.occupancy.warps_per_block)
        });
        let all_warps = u64::from(gpu.sm_count * gpu.limits.warps_per_sm());
        self.setting.overheads().full_switch_extra_ps * warps.max().unwrap_or(0) / all_warps / 2
    }

    fn wants_gpu(&self, context: usize) -> bool {
        (self.launches_of(context))
            .any(|it| self.is_launched(it) && self.launches[it].end_ps.is_none())
    }

    fn can_go_on(&self, context: usize) -> bool {
        let has_blocks = self.blocks_of(context).next().is_some();
        let is_unseen = |it: usize| self.is_launched(it) && self.is_due(it);
        self.time_to_next_event(context).is_some()
            || self.launches_of(context).any(is_unseen)
            || (!has_blocks && self.wants_gpu(context))
    }

    fn can_hand_over(&self, context: usize) -> bool {
        match self.setting.overheads().switching {
            Switching::Anytime => true,
            Switching::BetweenBlocks => self.blocks_of(context).next().is_none(),
            Switching::BetweenKernels => self.resident_kernels(context) == 0,
        }
    }
}
