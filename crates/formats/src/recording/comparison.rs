//! A recording beside its simulation, and the error between them.

use blockwave_sim::text::{decimal, duration};
use blockwave_sim::{PS_PER_US, Ps, SimError, Trace, explain};
use blockwave_trace::Reasons;

use super::{BlockRecord, Recording, Span, ps_from_us};

/// The hardware repeats itself about this closely.
const ONE_PROCESS_TARGET: f64 = 0.02;

/// The order of several processes' turns varies from one repeat to the next, and so does the GPC that gets a cluster.
const SEVERAL_PROCESSES_TARGET: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Comparison {
    /// From its first block's start, as the recording's are.
    pub simulated_spans_us: Vec<Span>,
    /// `kernel B ends 4.2 µs early`, said of the simulation.
    pub largest_gap: String,
    /// The largest gap, as a share of the measured total.
    pub error: f64,
    /// The error that the simulator aims to stay within.
    pub target: f64,
    /// The largest error of one repeat against the median, where there are repeats.
    pub repeat_error: Option<f64>,
}

/// How far apart two runs are at one kernel's start or end.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Gap {
    kernel: usize,
    edge: Edge,
    /// Negative where the simulation is early.
    late_us: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Edge {
    Start,
    End,
}

impl Comparison {
    /// Also gives the recording as a trace whose first block starts when the simulation's does, so
    /// that one clock serves both.
    pub fn new(recording: &Recording, simulated: &Trace) -> Result<(Self, Trace), SimError> {
        let starts = simulated.kernels().iter().filter_map(|it| it.start_ps);
        let zero_ps = starts.min().unwrap_or(0);
        let on_clock = |us: f64| zero_ps.saturating_add(ps_from_us(us));
        let runs: Vec<Vec<_>> = (recording.block_runs.iter().enumerate())
            .map(|(kernel, runs)| {
                let first_sm = first_sm(simulated, kernel);
                let shown = |&(sm, start, end): &BlockRecord| {
                    (sm.saturating_add(first_sm), on_clock(start), on_clock(end))
                };
                runs.iter().map(shown).collect()
            })
            .collect();
        let measured = Trace::from_recording(&recording.scenario, &runs)?;

        let since_zero = |time_ps: Option<Ps>| {
            (time_ps.unwrap_or(simulated.end_ps()) - zero_ps) as f64 / PS_PER_US as f64
        };
        let simulated_spans_us: Vec<Span> = (simulated.kernels().iter())
            .map(|kernel| [since_zero(kernel.start_ps), since_zero(kernel.end_ps)])
            .collect();

        let medians = &recording.kernel_spans_us;
        let total_us = recording.total_us().max(1.0 / PS_PER_US as f64);
        let error_of = |spans: &Vec<Span>| largest_gap(spans, medians).late_us.abs() / total_us;
        let repeats = &recording.kernel_spans_us_by_repeat;
        let gap = largest_gap(&simulated_spans_us, medians);
        let comparison = Self {
            largest_gap: gap.in_words(simulated),
            error: error_of(&simulated_spans_us),
            target: match simulated.processes().len() {
                1 if recording
                    .scenario
                    .kernels
                    .iter()
                    .all(|it| it.cluster.is_none()) =>
                {
                    ONE_PROCESS_TARGET
                }
                _ => SEVERAL_PROCESSES_TARGET,
            },
            repeat_error: (repeats.iter().map(error_of).reduce(f64::max))
                .filter(|_| repeats.len() > 1),
            simulated_spans_us,
        };
        Ok((comparison, measured))
    }

    pub fn simulated_total_us(&self) -> f64 {
        last_end_us(&self.simulated_spans_us)
    }

    pub fn meets_target(&self) -> bool {
        self.error <= self.target
    }

    /// For a run that misses the median of the GPU's repeats, but meets one of them.
    pub fn nearest_repeat(&self, recording: &Recording) -> Option<String> {
        let error_of = |repeat: &Vec<Span>| {
            largest_gap(&self.simulated_spans_us, repeat).late_us.abs() / last_end_us(repeat)
        };
        let errors = recording.kernel_spans_us_by_repeat.iter().map(error_of);
        let least = errors.reduce(f64::min)?;
        (!self.meets_target() && least <= self.target).then(|| {
            format!(
                "The GPU's own repeats differ, and the error is against their median. Against the \
                 nearest repeat, it is {}.",
                Self::percent(least)
            )
        })
    }

    /// `0.13%`: errors are often well under the tenth of a percent that other figures show.
    pub fn percent(share: f64) -> String {
        match share * 100.0 {
            value if value > 0.0 && value < 0.01 => "<0.01%".to_owned(),
            value => format!("{}%", decimal(value, 2)),
        }
    }
}

impl Gap {
    fn in_words(self, trace: &Trace) -> String {
        let Self {
            kernel,
            edge,
            late_us,
        } = self;
        let subject = match trace.kernels() {
            [_] => "the kernel".to_owned(),
            _ => format!("kernel {}", explain::kernel_label(trace, kernel)),
        };
        let verb = match edge {
            Edge::Start => "starts",
            Edge::End => "ends",
        };
        match ps_from_us(late_us.abs()) {
            0 => format!("{subject} {verb} on time"),
            gap_ps if late_us < 0.0 => format!("{subject} {verb} {} early", duration(gap_ps)),
            gap_ps => format!("{subject} {verb} {} late", duration(gap_ps)),
        }
    }
}

impl Recording {
    /// From the first block's start to the last block's end.
    pub fn total_us(&self) -> f64 {
        last_end_us(&self.kernel_spans_us)
    }
}

/// Each MPS client numbers its SMs from 0, whichever it really has. Where the caps leave room, the
/// clients' SMs are set side by side, so that they don't seem to be the same ones.
fn first_sm(trace: &Trace, kernel: usize) -> u32 {
    let counts = trace.processes().iter().map(|process| process.sm_count);
    let has_room = counts.clone().sum::<u32>() <= trace.gpu().sm_count
        && Reasons(trace).partition(0).is_none();
    let process = trace.kernels().get(kernel).filter(|_| has_room);
    counts
        .take(process.map_or(0, |kernel| kernel.process))
        .sum()
}

fn last_end_us(spans: &[Span]) -> f64 {
    spans.iter().fold(0.0, |end, span| span[1].max(end))
}

fn largest_gap(spans: &[Span], reference: &[Span]) -> Gap {
    let mut largest = Gap {
        kernel: 0,
        edge: Edge::End,
        late_us: 0.0,
    };
    for (kernel, (span, reference)) in spans.iter().zip(reference).enumerate() {
        for (position, edge) in [Edge::Start, Edge::End].into_iter().enumerate() {
            let late_us = span[position] - reference[position];
            if late_us.abs() > largest.late_us.abs() {
                largest = Gap {
                    kernel,
                    edge,
                    late_us,
                };
            }
        }
    }
    largest
}
