//! What the user has done at a place that its address doesn't hold, and how long each part lasts.

use blockwave_sim::sweep::{Axis, Knob, Metric};

use crate::desk::{Desk, Phase};
use crate::place::{Frame, Place, Show, Tab};
use crate::prepared::Prepared;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scratch {
    /// Lasts for a visit to the Playground tab, or for one step, slide or problem.
    pub bench: Bench,
    /// Counts the actions, except those that take an edit back. Text that a field refused lasts
    /// until the next.
    pub actions: u32,
    /// Lasts while the sequence is presented.
    pub desk: Desk,
}

/// The playground on screen, wherever that is.
#[derive(Clone, Debug, PartialEq)]
pub struct Bench {
    /// Runs in place of the address's, step's, slide's or problem's own scenario.
    pub trial: Option<Prepared>,
    /// What the last edit started from, until the scenario changes in some other way.
    pub before_edit: Option<Prepared>,
    /// Goes with `before_edit`.
    pub edit_note: Option<String>,
    /// The kernel that the knobs turn.
    pub kernel: usize,
    pub swept_axis: Axis,
    pub plotted_metric: Metric,
}

impl Default for Bench {
    fn default() -> Self {
        Self {
            trial: None,
            before_edit: None,
            edit_note: None,
            kernel: 0,
            swept_axis: Axis::Knob(Knob::Threads),
            plotted_metric: Metric::Time,
        }
    }
}

impl Scratch {
    /// Drops what belonged to the place that is being left.
    pub(crate) fn follow(&mut self, from: &Place, to: &Place) {
        if !have_one_bench(from, to) {
            self.bench = Bench::default();
        }
        self.bench.before_edit = None;
        match slide(from).zip(slide(to)) {
            Some((from, to)) if from == to => {}
            Some(((from, _), (to, _))) if from == to => {
                self.desk = self.desk.in_phase(Phase::Question);
            }
            _ => self.desk = Desk::default(),
        }
    }
}

fn have_one_bench(from: &Place, to: &Place) -> bool {
    match (from.shown_tab(), to.shown_tab()) {
        (Some(Tab::Playground { .. }), Some(Tab::Playground { .. })) => true,
        (Some(Tab::Lessons(from)), Some(Tab::Lessons(to))) => {
            from.lesson == to.lesson && from.step.unwrap_or(0) == to.step.unwrap_or(0)
        }
        (None, None) => slide(from) == slide(to) && from.scenario == to.scenario,
        (from, to) => from == to,
    }
}

fn slide(place: &Place) -> Option<(&Show, usize)> {
    match &place.frame {
        Frame::Presenting { show, slide } => Some((show, slide.unwrap_or(0))),
        _ => None,
    }
}
