//! A trace of what a real GPU did, so that every view serves measured runs too.

use super::{BlockLog, Clock, StoredRun, Timeline, Trace};
use crate::engine::{Launch, Outcome};
use crate::limits::MAX_TIME_PS;
use crate::plan::Plan;
use crate::text::{count, plural};
use crate::{Ps, Scenario, ScenarioError, SimError};

/// Far more than any GPU holds, even with several processes paused.
const MAX_SLOTS: usize = 1024;

impl Trace {
    /// `block_runs` has, for each kernel, the SM, start and end of each block in index order.
    pub fn from_recording(
        scenario: &Scenario,
        block_runs: &[Vec<(u32, Ps, Ps)>],
    ) -> Result<Self, SimError> {
        let mut plan = Plan::new(scenario)?;
        if block_runs.len() != plan.launches.len() {
            let message = format!(
                "The scenario launches {}, and the recording has {}.",
                plural(plan.launches.len() as u64, "kernel"),
                count(block_runs.len() as u64)
            );
            return Err(ScenarioError::new("block_runs", message).into());
        }
        let mut logs = (block_runs.iter().enumerate())
            .map(|(id, runs)| log(&plan, id, runs))
            .collect::<Result<Vec<_>, _>>()?;
        let slots = assign_slots(&mut logs, plan.gpu.sm_count)?;
        let launches: Vec<Launch> = logs.iter().map(|log| launch(&plan, log)).collect();
        // A capped client numbers its SMs itself, so only the recording can say which it used.
        for process in &mut plan.processes {
            process.sms = (0..plan.gpu.sm_count)
                .map(|sm| sm < process.sm_count)
                .collect();
        }
        for (log, launch) in logs.iter().zip(&launches) {
            for run in &log.runs {
                plan.processes[launch.process].sms[usize::from(run.sm)] = true;
            }
        }
        let timeline = Timeline::new(logs, Vec::new(), Vec::new(), Clock::always_running(), slots);
        let outcome = Outcome {
            timelines: vec![(timeline, launches)],
            turns: Vec::new(),
            cpu_spans: Vec::new(),
            deadlock: None,
            claimed_sms: Vec::new(),
        };
        Ok(Self {
            is_recorded: true,
            ..Self::new(plan, outcome)
        })
    }
}

fn log(plan: &Plan, id: usize, runs: &[(u32, Ps, Ps)]) -> Result<BlockLog, ScenarioError> {
    let blocks = plan.kernels[plan.launches[id].1].blocks;
    if runs.len() as u64 != blocks {
        let message = format!(
            "The kernel has {}, and the recording has {}.",
            plural(blocks, "block"),
            count(runs.len() as u64)
        );
        return Err(ScenarioError::new(format!("block_runs[{id}]"), message));
    }
    let mut log = BlockLog::new(id, 0, 1);
    for (index, &(sm, start_ps, end_ps)) in runs.iter().enumerate() {
        let invalid = |message| ScenarioError::new(format!("block_runs[{id}][{index}]"), message);
        if sm >= plan.gpu.sm_count {
            let sms = plural(plan.gpu.sm_count, "SM");
            return Err(invalid(format!("There is no SM {sm}: the GPU has {sms}.")));
        }
        if end_ps < start_ps || end_ps > MAX_TIME_PS {
            let message = "A block must end after it starts, and within 100 days.";
            return Err(invalid(message.to_owned()));
        }
        log.runs.push(StoredRun {
            start_ps,
            // A GPU's timer moves in steps, so a short block can seem to take no time.
            end_ps: end_ps.max(start_ps + 1),
            sm: sm as u16,
            slot: 0,
        });
    }
    let mut starts: Vec<Ps> = runs.iter().map(|run| run.1).collect();
    starts.sort_unstable();
    log.sorted_starts_ps = Some(starts);
    Ok(log)
}

/// Gives each run the lowest slot free at its start, and says how many that takes.
fn assign_slots(logs: &mut [BlockLog], sm_count: u32) -> Result<u32, ScenarioError> {
    let mut runs: Vec<&mut StoredRun> = logs.iter_mut().flat_map(|log| &mut log.runs).collect();
    runs.sort_by_key(|run| run.start_ps);
    let mut free_from_by_sm: Vec<Vec<Ps>> = vec![Vec::new(); sm_count as usize];
    for run in runs {
        let free_from = &mut free_from_by_sm[usize::from(run.sm)];
        let slot = free_from.iter().position(|&at_ps| at_ps <= run.start_ps);
        let slot = slot.unwrap_or(free_from.len());
        if slot == MAX_SLOTS {
            let sm = run.sm;
            let message = format!("SM {sm} would hold more than {MAX_SLOTS} blocks at once.");
            return Err(ScenarioError::new("block_runs", message));
        }
        free_from.resize(free_from.len().max(slot + 1), 0);
        free_from[slot] = run.end_ps;
        run.slot = slot as u16;
    }
    Ok(free_from_by_sm.iter().map(Vec::len).max().unwrap_or(0) as u32)
}

fn launch(plan: &Plan, log: &BlockLog) -> Launch {
    let (round, kernel) = plan.launches[log.launch];
    let start_ps = log.runs.iter().map(|run| run.start_ps).min();
    let mut launch = Launch::default();
    launch.id = log.launch;
    launch.kernel = kernel;
    launch.round = round;
    launch.process = plan.kernels[kernel].process;
    launch.host_launch_ps = start_ps.min(Some(plan.kernels[kernel].launch_ps));
    launch.start_ps = start_ps;
    launch.last_end_ps = log.runs.iter().map(|run| run.end_ps).max().unwrap_or(0);
    launch.logs = log.launch..log.launch + 1;
    launch
}
