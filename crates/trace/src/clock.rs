//! A context's clock, which stops while another process has the GPU. Pauses are stored here, once
//! for each process, and not with each block.

use blockwave_base::Ps;

#[derive(Clone, Debug)]
pub struct Clock {
    stretches: Vec<Stretch>,
}

/// A time during which the clock runs.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    host_ps: Ps,
    own_ps: Ps,
    length_ps: Ps,
}

impl Clock {
    pub fn stopped() -> Self {
        Self {
            stretches: Vec::new(),
        }
    }

    pub fn always_running() -> Self {
        let mut clock = Self::stopped();
        clock.run(0, Ps::MAX);
        clock
    }

    pub fn run(&mut self, host_ps: Ps, length_ps: Ps) {
        if length_ps > 0 {
            self.stretches.push(Stretch {
                host_ps,
                own_ps: self.elapsed_ps(),
                length_ps,
            });
        }
    }

    pub fn elapsed_ps(&self) -> Ps {
        self.stretches.last().map_or(0, Stretch::own_end_ps)
    }

    /// What it shows at a time on the host's clock.
    pub(crate) fn reading(&self, host_ps: Ps) -> Ps {
        let stretch = self.stretch_before(host_ps);
        stretch.map_or(0, |it| it.own_ps + it.length_ps.min(host_ps - it.host_ps))
    }

    pub(crate) fn is_running(&self, host_ps: Ps) -> bool {
        (self.stretch_before(host_ps)).is_some_and(|it| host_ps - it.host_ps < it.length_ps)
    }

    /// When something starts on the host's clock: after a pause, if it falls on one.
    pub(crate) fn host_start(&self, own_ps: Ps) -> Ps {
        self.host_time(own_ps, |stretch| stretch.own_end_ps() <= own_ps)
    }

    /// When something ends on the host's clock: before a pause, if it falls on one.
    pub(crate) fn host_end(&self, own_ps: Ps) -> Ps {
        self.host_time(own_ps, |stretch| stretch.own_end_ps() < own_ps)
    }

    fn host_time(&self, own_ps: Ps, is_before: impl Fn(&Stretch) -> bool) -> Ps {
        let stretch = self
            .stretches
            .get(self.stretches.partition_point(is_before));
        let stretch = stretch.or(self.stretches.last());
        stretch.map_or(own_ps, |it| it.host_ps.saturating_add(own_ps - it.own_ps))
    }

    fn stretch_before(&self, host_ps: Ps) -> Option<&Stretch> {
        self.stretches[..self.stretches.partition_point(|it| it.host_ps <= host_ps)].last()
    }
}

impl Stretch {
    fn own_end_ps(&self) -> Ps {
        self.own_ps + self.length_ps
    }
}
