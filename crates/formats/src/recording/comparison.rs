//! A recording beside its simulation, and the error between them.

use blockwave_sim::text::{decimal, duration};
use blockwave_sim::{PS_PER_US, Ps, SimError, Trace, simulate};

use super::{Recording, Span, ps_from_us};

/// The hardware repeats itself about this closely.
const ONE_PROCESS_TARGET: f64 = 0.02;

/// The order of several processes' turns varies from one repeat to the next.
const SEVERAL_PROCESSES_TARGET: f64 = 0.05;

#[derive(Clone, Debug)]
pub struct Comparison {
    pub measured: Trace,
    pub simulated: Trace,
    /// When the simulation's first block starts. Its spans count from there.
    pub simulated_zero_ps: Ps,
    pub simulated_spans_us: Vec<Span>,
    pub largest_gap: Gap,
    /// The largest gap, as a share of the measured total.
    pub error: f64,
    /// The error that the simulator aims to stay within.
    pub target: f64,
    /// The largest error of one repeat against the median, where there are repeats.
    pub repeat_error: Option<f64>,
}

/// How far apart two runs are at one kernel's start or end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gap {
    pub kernel: usize,
    pub edge: Edge,
    /// Negative where the simulation is early.
    pub late_us: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
}

impl Comparison {
    pub fn new(recording: &Recording) -> Result<Self, SimError> {
        Self::against(recording, simulate(&recording.scenario)?)
    }

    /// For a caller that has already simulated the recording's scenario.
    pub fn against(recording: &Recording, simulated: Trace) -> Result<Self, SimError> {
        let in_ps = |&(sm, start, end): &_| (sm, ps_from_us(start), ps_from_us(end));
        let runs = recording.block_runs.iter();
        let runs: Vec<Vec<_>> = runs.map(|runs| runs.iter().map(in_ps).collect()).collect();
        let measured = Trace::from_recording(&recording.scenario, &runs)?;

        let starts = simulated.kernels().iter().filter_map(|it| it.start_ps);
        let simulated_zero_ps = starts.min().unwrap_or(0);
        let since_zero = |time_ps: Option<Ps>| {
            (time_ps.unwrap_or(simulated.end_ps()) - simulated_zero_ps) as f64 / PS_PER_US as f64
        };
        let simulated_spans_us: Vec<Span> = (simulated.kernels().iter())
            .map(|kernel| [since_zero(kernel.start_ps), since_zero(kernel.end_ps)])
            .collect();

        let medians = &recording.kernel_spans_us;
        let total_us = recording.total_us().max(1.0 / PS_PER_US as f64);
        let error_of = |spans: &Vec<Span>| largest_gap(spans, medians).late_us.abs() / total_us;
        let repeats = &recording.kernel_spans_us_by_repeat;
        Ok(Self {
            largest_gap: largest_gap(&simulated_spans_us, medians),
            error: error_of(&simulated_spans_us),
            target: match simulated.processes().len() {
                1 => ONE_PROCESS_TARGET,
                _ => SEVERAL_PROCESSES_TARGET,
            },
            repeat_error: (repeats.iter().map(error_of).reduce(f64::max))
                .filter(|_| repeats.len() > 1),
            measured,
            simulated,
            simulated_zero_ps,
            simulated_spans_us,
        })
    }

    pub fn meets_target(&self) -> bool {
        self.error <= self.target
    }

    /// `0.13%`: errors are often well under the tenth of a percent that other figures show.
    pub fn percent(share: f64) -> String {
        match share * 100.0 {
            value if value > 0.0 && value < 0.01 => "<0.01%".to_owned(),
            value => format!("{}%", decimal(value, 2)),
        }
    }

    /// `kernel B ends 4.2 µs early`, said of the simulation.
    pub fn largest_gap_in_words(&self) -> String {
        let Gap {
            kernel,
            edge,
            late_us,
        } = self.largest_gap;
        let subject = match self.simulated.kernels() {
            [_] => "the kernel".to_owned(),
            kernels => format!("kernel {}", kernels[kernel].name),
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
        self.kernel_spans_us
            .iter()
            .fold(0.0, |end, span| span[1].max(end))
    }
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
