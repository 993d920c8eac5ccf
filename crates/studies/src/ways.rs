//! The same processes under each of the four ways of sharing a GPU.

use blockwave_base::Ps;
use blockwave_base::text::{decimal, duration, plural};
use blockwave_gpu::{Gpu, Sharing};
use blockwave_scenario::launch::SimError;
use blockwave_scenario::{Scenario, Way};
use blockwave_simulation::Simulation;
use blockwave_trace::Trace;

/// What a run really used, which is time-slicing where its GPU has no MPS.
pub fn way_of(trace: &Trace) -> Way {
    match Way::of(trace.scenario()) {
        Way::Mps if trace.sharing() == Sharing::TimeSlice => Way::TimeSlice,
        way => way,
    }
}

/// A run for each process alone, and then one for each way, a slice of work at a time.
pub struct FourWays {
    scenario: Scenario,
    /// The processes that have kernels, and have yet to run alone.
    waiting: Vec<usize>,
    /// `None` if one of them doesn't finish alone.
    serial_ps: Option<Ps>,
    rows: Vec<Row>,
    running: Option<Simulation>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub way: Way,
    pub scenario: Scenario,
    /// Or else why it has none.
    pub result: Result<Finish, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finish {
    /// For each process: the SMs that it may use, and when its last kernel ends.
    pub processes: Vec<(u32, Ps)>,
    pub total_ps: Ps,
    /// The time of the processes one after another, each with the whole GPU, over `total_ps`.
    pub throughput: Option<f64>,
}

impl FourWays {
    pub fn new(scenario: &Scenario) -> Self {
        let processes = 0..scenario.processes.len().max(1);
        Self {
            scenario: scenario.clone(),
            waiting: processes
                .filter(|&it| !scenario.is_empty_process(it))
                .collect(),
            serial_ps: Some(0),
            rows: Vec::new(),
            running: None,
        }
    }

    /// Those that are known so far.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn is_done(&self) -> bool {
        self.rows.len() == Way::ALL.len()
    }

    /// Simulates about `events` events of one run at most.
    pub fn advance(&mut self, events: u64) {
        let Some(&way) = Way::ALL.get(self.rows.len()) else {
            return;
        };
        let simulation = self
            .running
            .take()
            .map_or_else(|| Simulation::new(&self.next_scenario(way)), Ok);
        let trace = match simulation.and_then(|mut run| Ok((run.advance(events)?, run))) {
            Ok((None, run)) => return self.running = Some(run),
            Ok((Some(trace), _)) if trace.deadlock().is_some() => {
                Err("This run is a deadlock.".to_owned())
            }
            Ok((Some(trace), _)) => Ok(trace),
            Err(SimError::Launch(error)) => Err(error.message),
            Err(SimError::Invalid(error)) => Err(error.message),
        };
        if self.waiting.pop().is_some() {
            let alone_ps = trace.ok().map(|trace| trace.elapsed_ps());
            self.serial_ps = self
                .serial_ps
                .zip(alone_ps)
                .map(|(sum, one)| sum.saturating_add(one));
            return;
        }
        let lack = Gpu::from_spec(&self.scenario.gpu)
            .ok()
            .and_then(|gpu| gpu.why_no_mps());
        let result = match lack.filter(|_| way == Way::Mps) {
            Some(why) => Err(why + "."),
            None => trace.map(|trace| self.finish(&trace)),
        };
        let scenario = self.next_scenario(way);
        self.rows.push(Row {
            way,
            scenario,
            result,
        });
    }

    /// The scenario's own way keeps its percentages or sizes.
    fn next_scenario(&self, way: Way) -> Scenario {
        let mut next = self.scenario.clone();
        if let Some(&process) = self.waiting.last() {
            Way::TimeSlice.apply(&mut next);
            let mut owners = (0..next.kernels.len()).map(|it| self.scenario.process_of(it));
            next.kernels.retain(|_| owners.next() == Some(Ok(process)));
        } else if way != Way::of(&next) {
            way.apply(&mut next);
        }
        next
    }

    fn finish(&self, trace: &Trace) -> Finish {
        let each = trace
            .processes()
            .iter()
            .enumerate()
            .map(|(index, process)| {
                let own = trace.kernels().iter().filter(|it| it.process == index);
                (
                    process.sm_count,
                    own.filter_map(|it| it.end_ps).max().unwrap_or(0),
                )
            });
        Finish {
            processes: each.collect(),
            total_ps: trace.end_ps(),
            throughput: self
                .serial_ps
                .map(|serial_ps| serial_ps as f64 / trace.elapsed_ps() as f64),
        }
    }

    /// What the table's figures mean, and what they leave out.
    pub fn explanation(&self) -> String {
        let serial = self.serial_ps.map_or(String::new(), |serial_ps| {
            format!(
                "One after another, each with the whole GPU, the processes take {}. The throughput says how many times faster they get done together. ",
                duration(serial_ps)
            )
        });
        let caveat = match self
            .scenario
            .kernels
            .iter()
            .any(|kernel| kernel.work.is_none())
        {
            true => {
                " Blocks with a set time don't slow each other down. Choose a real kernel to see them share cores and memory."
            }
            false => "",
        };
        format!(
            "{serial}Your own way keeps its settings. The others have no MPS caps, and partitions of equal size.{caveat}"
        )
    }
}

impl Finish {
    /// Such as `1.2 ms on 64 SMs` for each process, and then the total and the throughput.
    pub fn cells(&self) -> Vec<String> {
        let each = self.processes.iter().map(|&(sms, end_ps)| match end_ps {
            0 => "no kernel".to_owned(),
            _ => format!("{} on {}", duration(end_ps), plural(sms, "SM")),
        });
        let gain = self
            .throughput
            .map_or("–".to_owned(), |it| format!("{}×", decimal(it, 2)));
        each.chain([duration(self.total_ps), gain]).collect()
    }
}
