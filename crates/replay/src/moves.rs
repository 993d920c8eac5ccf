//! Ways to go from one step to another, and where the block's warps stand at a step.

use blockwave_program::{Site, pointer};

use crate::{Access, LANES, Replay, Step};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    NotStarted,
    At(Site),
    WaitsAt(Site),
    Ended,
    /// Past the last of its steps that were kept.
    Unknown,
}

impl Replay {
    /// The steps of this step's warp, and its place among them.
    pub fn place_of(&self, step: usize) -> (&[usize], usize) {
        let own = &self.warps[self.steps[step].warp].steps;
        (own, own.partition_point(|&it| it < step))
    }

    pub fn next(&self, step: usize) -> Option<usize> {
        let (own, place) = self.place_of(step);
        own.get(place + 1).copied()
    }

    pub fn previous(&self, step: usize) -> Option<usize> {
        let (own, place) = self.place_of(step);
        Some(own[place.checked_sub(1)?])
    }

    /// The warp's next step that passes a test.
    pub fn next_where(&self, step: usize, test: impl Fn(&Step) -> bool) -> Option<usize> {
        let (own, place) = self.place_of(step);
        own[place + 1..]
            .iter()
            .copied()
            .find(|&it| test(&self.steps[it]))
    }

    /// Where another warp does the same line for the same time, or else the nearest that it comes.
    pub fn in_warp(&self, step: usize, warp: usize) -> Option<usize> {
        let ((own, place), site) = (self.place_of(step), self.steps[step].site);
        let others = &self.warps.get(warp)?.steps;
        let on_line = |steps: &[usize]| -> Vec<usize> {
            steps
                .iter()
                .copied()
                .filter(|&it| self.steps[it].site == site)
                .collect()
        };
        let same = on_line(others).get(on_line(&own[..place]).len()).copied();
        same.or(others.get(place).or(others.last()).copied())
    }

    pub fn standing(&self, warp: usize, step: usize) -> Standing {
        let own = &self.warps[warp];
        let done = own.steps.partition_point(|&it| it <= step);
        let Some(&last) = own.steps[..done].last() else {
            return Standing::NotStarted;
        };
        let Step {
            site,
            ends_at_barrier,
            ..
        } = self.steps[last];
        let barriers = |steps: &[usize]| {
            steps
                .iter()
                .filter(|&&it| self.steps[it].ends_at_barrier)
                .count()
        };
        let (current, place) = self.place_of(step);
        let passed = barriers(&current[..place]);
        match done == own.steps.len() {
            _ if last == step => Standing::At(site),
            true if own.is_cut => Standing::Unknown,
            _ if ends_at_barrier && barriers(&own.steps[..done]) > passed => {
                Standing::WaitsAt(site)
            }
            true => Standing::Ended,
            false => Standing::At(site),
        }
    }

    /// The array and the cell that a pointer points to.
    pub fn cell_at(&self, place: u64) -> Option<(usize, u64)> {
        let array = self
            .arrays
            .iter()
            .position(|it| it.object == pointer::object(place))?;
        Some((
            array,
            self.arrays[array]
                .layout
                .cell_at(pointer::offset(place) as u64),
        ))
    }

    /// The step at which a thread plays its part in a mistake. `found` is the mistake's kind and
    /// line, `site` is this thread's line, and `place` is the pointer that a race is about.
    pub fn moment(
        &self,
        found: (&str, Site),
        site: Site,
        thread: u64,
        place: Option<u64>,
    ) -> Option<usize> {
        let (warp, lane) = (thread as usize / LANES, thread as usize % LANES);
        let uses = |access: &Access, place: u64| {
            self.arrays[access.array].object == pointer::object(place)
                && access.lanes >> lane & 1 == 1
                && (pointer::offset(place) as u64).wrapping_sub(access.offset(lane))
                    < access.bytes.into()
        };
        let plays = |step: &&usize| {
            let step = &self.steps[**step];
            step.site == site
                && step.active >> lane & 1 == 1
                && place.is_none_or(|place| step.accesses.iter().any(|it| uses(it, place)))
        };
        let own = &self.warps.get(warp)?.steps;
        let seen = self
            .mistakes
            .iter()
            .find(|it| (it.0, it.1) == found)
            .map(|it| it.2);
        let mut parts = own.iter().filter(plays);
        let latest = seen.and_then(|seen| parts.clone().rfind(|&&it| it <= seen));
        latest.or(parts.next()).or(own.last()).copied()
    }
}
