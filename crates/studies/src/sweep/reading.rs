//! What a sweep shows: its metrics, its marks, and the same in words.

use std::ops::RangeInclusive;

use blockwave_base::Ps;
use blockwave_base::text::{count, duration, percent};
use blockwave_gpu::Grade;
use blockwave_gpu::occupancy::suggest;

use super::{Axis, Figures, Knob, Outcome, Point, Sweep};
use crate::measured;

/// Block sizes this close to the fastest differ by less than the model's own error.
pub const PLATEAU_TOLERANCE: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Metric {
    Time,
    Occupancy,
    SlotUse,
}

impl Metric {
    pub const ALL: [Self; 3] = [Self::Time, Self::Occupancy, Self::SlotUse];

    pub fn label(self) -> &'static str {
        match self {
            Self::Time => "Total time",
            Self::Occupancy => "Occupancy",
            Self::SlotUse => "Average fullness",
        }
    }

    /// Picoseconds, or a share from 0 to 1.
    pub fn of(self, figures: Figures) -> f64 {
        match self {
            Self::Time => figures.total_ps as f64,
            Self::Occupancy => figures.occupancy,
            Self::SlotUse => figures.slot_use,
        }
    }

    pub fn show(self, value: f64) -> String {
        match self {
            Self::Time => duration(value.round() as Ps),
            Self::Occupancy | Self::SlotUse => percent(value),
        }
    }
}

impl Sweep {
    /// In a sweep of threads, the position of the size that `cudaOccupancyMaxPotentialBlockSize` gives.
    pub fn suggested(&self) -> Option<usize> {
        let needs = self.scenario.kernels[self.kernel].needs();
        let size = suggest(&self.gpu, &needs)
            .filter(|_| self.knob() == Knob::Threads)?
            .block_size;
        self.points
            .iter()
            .position(|point| point.value == u64::from(size))
    }

    /// In a finished sweep of threads, each run of positions whose times are as good as the best.
    pub fn plateau(&self) -> Vec<RangeInclusive<usize>> {
        let time_ps = |point: &Point| Some(point.figures()?.total_ps as f64);
        let best_ps = self.points.iter().filter_map(time_ps).reduce(f64::min);
        let Some(best_ps) = best_ps.filter(|_| self.knob() == Knob::Threads && self.is_done())
        else {
            return Vec::new();
        };
        let mut runs: Vec<RangeInclusive<usize>> = Vec::new();
        for (position, point) in self.points.iter().enumerate() {
            if time_ps(point).is_some_and(|time_ps| time_ps <= best_ps * (1.0 + PLATEAU_TOLERANCE))
            {
                let before = runs.pop_if(|run| run.end() + 1 == position);
                runs.push(before.map_or(position, |run| *run.start())..=position);
            }
        }
        runs
    }

    /// In a sweep of tasks, how long that many would take one after another.
    pub fn serial_ps(&self, point: &Point) -> Option<Ps> {
        self.alone
            .as_ref()?
            .figures()?
            .total_ps
            .checked_mul(point.value)
    }

    /// What the points' `measured_ps` rest on, if there are any.
    pub fn measurement_grade(&self) -> Option<Grade> {
        let has_any = self.points.iter().any(|point| point.measured_ps.is_some());
        measured::grade(&self.gpu).filter(|_| has_any)
    }

    /// One point in words, such as `256 threads: 300 µs`.
    pub fn describe_point(&self, point: &Point, metric: Metric) -> String {
        let result = match &point.outcome {
            None => "not run yet".to_owned(),
            Some(Outcome::Finished(figures)) => metric.show(metric.of(*figures)),
            Some(Outcome::Deadlock) => "deadlock".to_owned(),
            Some(Outcome::LaunchError(_)) => "the launch fails".to_owned(),
            Some(Outcome::NotSimulated(_)) => "can't be simulated".to_owned(),
        };
        let measured = point
            .measured_ps
            .zip(self.measurement_grade())
            .filter(|_| metric == Metric::Time);
        let beside = measured.map(|(time_ps, grade)| format!(" ({grade}: {})", duration(time_ps)));
        format!(
            "{}: {result}{}",
            self.axis.show(point.value),
            beside.unwrap_or_default()
        )
    }

    /// The finished plot in words.
    pub fn describe(&self, metric: Metric) -> String {
        let sentences = [
            Some(self.range_sentence(metric)),
            self.marks_sentence(metric),
            self.caveat(),
        ];
        sentences
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn range_sentence(&self, metric: Metric) -> String {
        let plotted = self
            .points
            .iter()
            .filter_map(|point| Some((metric.of(point.figures()?), point.value)));
        let least = plotted.clone().reduce(|a, b| if b.0 < a.0 { b } else { a });
        let most = plotted.reduce(|a, b| if b.0 > a.0 { b } else { a });
        let Some((least, most)) = least.zip(most) else {
            return "No run in this sweep finishes.".to_owned();
        };
        let (label, low, high) = (metric.label(), metric.show(least.0), metric.show(most.0));
        if low == high {
            return format!("{label} is {low} throughout.");
        }
        let [at_low, at_high] = [least.1, most.1].map(|value| self.axis.show(value));
        format!("{label} runs from {low} at {at_low} to {high} at {at_high}.")
    }

    fn marks_sentence(&self, metric: Metric) -> Option<String> {
        let suggested = count(self.points[self.suggested()?].value);
        let size = |position: &usize| count(self.points[*position].value);
        let runs: Vec<String> = (self.plateau().iter())
            .map(|run| match run.start() == run.end() {
                true => size(run.start()),
                false => format!("{} to {}", size(run.start()), size(run.end())),
            })
            .collect();
        let plateau = match runs.split_last().filter(|_| metric == Metric::Time) {
            None => String::new(),
            Some((last, rest)) => format!(
                "Blocks of {}{}{last} threads are within {} of the best. ",
                rest.join(", "),
                if rest.is_empty() { "" } else { " and " },
                percent(PLATEAU_TOLERANCE)
            ),
        };
        Some(format!(
            "{plateau}CUDA's occupancy API suggests {suggested} threads."
        ))
    }

    /// What a student could wrongly take from this plot.
    fn caveat(&self) -> Option<String> {
        let is_timed = self.scenario.kernels[self.kernel].work.is_none();
        let caveat = match self.knob() {
            _ if self.axis == Axis::Cluster => {
                "This shows only what clusters cost in room. A real kernel may gain more, by sharing memory within a cluster."
            }
            _ if self.axis == Axis::Chunks => {
                "Chunks gain only in several streams and with pinned memory. Each one has a tail of its own, and on a real GPU its calls cost time too."
            }
            _ if self.axis != Axis::Knob(self.knob()) => return None,
            Knob::MpsPercent if !self.gpu.has_mps_percent() => "This GPU has no MPS percentages.",
            Knob::Threads | Knob::Registers | Knob::SharedBytes if is_timed => {
                "Here every block takes the time that you set. In a real kernel, its size and its neighbours would change that time."
            }
            Knob::MpsPercent | Knob::Registers | Knob::SharedBytes if !is_timed => {
                "A dip of a few percent is not a real gain. It comes from how full the last wave happens to be."
            }
            Knob::Blocks => "Here more blocks also mean more work in all.",
            Knob::Sms if !is_timed => {
                "More SMs bring no more memory bandwidth. Small dips come from how full the last wave happens to be."
            }
            Knob::Tasks => {
                "A task is a copy of the first process, and the time includes its work on the CPU."
            }
            _ => return None,
        };
        Some(caveat.to_owned())
    }
}
