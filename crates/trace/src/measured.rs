//! Times from a real GPU, as a timeline.

use std::ops::Range;

use blockwave_base::Ps;

use crate::log::MAX_SLOTS;
use crate::{BlockLog, Builder, Clock, LaunchLog, Rule, StoredRun, Timeline};

/// What was measured of one launch.
#[derive(Clone, Debug)]
pub struct MeasuredLaunch<'a> {
    pub launch_ps: Ps,
    /// From its first block's start to its last block's end.
    pub span: Range<Ps>,
    /// The SM, start and end of each block, in index order. Empty where only the span is known.
    pub blocks: &'a [(u32, Ps, Ps)],
}

/// An SM would hold more blocks at once than a trace has slots for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overfull {
    pub sm: u32,
    pub most_blocks: usize,
}

impl Builder {
    /// Puts every launch on one timeline. Each block's SM must exist.
    pub fn add_measured(&mut self, launches: &[MeasuredLaunch]) -> Result<(), Overfull> {
        let mut logs: Vec<BlockLog> = Vec::new();
        let mut launch_logs = Vec::new();
        for (id, launch) in launches.iter().enumerate() {
            let first_log = logs.len();
            logs.extend((!launch.blocks.is_empty()).then(|| block_log(id, launch.blocks)));
            // A capped client numbers its SMs itself, so only the recording can say which it used.
            let process = &mut self.trace.processes[self.trace.kernels[id].process];
            for &(sm, ..) in launch.blocks {
                process.sms[sm as usize] = true;
            }
            launch_logs.push(LaunchLog {
                host_launch_ps: Some(launch.launch_ps.min(launch.span.start)),
                start_ps: Some(launch.span.start),
                end_ps: Some(launch.span.end),
                logs: first_log..logs.len(),
                ..LaunchLog::default()
            });
        }
        let slots = assign_slots(&mut logs, self.trace.gpu.sm_count)?;
        let timeline = Timeline::new(logs, Vec::new(), Vec::new(), Clock::always_running(), slots);
        self.add_timeline(timeline, launch_logs.into_iter().enumerate());
        self.trace.is_recorded = true;
        Ok(())
    }
}

/// A GPU's timer moves in steps, so a short block can seem to take no time.
pub(crate) fn visible_end_ps(&(_, start_ps, end_ps): &(u32, Ps, Ps)) -> Ps {
    end_ps.max(start_ps + 1)
}

fn block_log(launch: usize, blocks: &[(u32, Ps, Ps)]) -> BlockLog {
    let mut log = BlockLog::new(launch, 0, 1);
    let stored = |block: &(u32, Ps, Ps)| {
        StoredRun::new(
            [block.1, visible_end_ps(block)],
            [block.0 as u16, 0],
            Rule::Unknown,
            None,
        )
    };
    log.runs = blocks.iter().map(stored).collect();
    let mut starts: Vec<Ps> = blocks.iter().map(|block| block.1).collect();
    starts.sort_unstable();
    log.sorted_starts_ps = Some(starts);
    log
}

/// Gives each run the lowest slot free at its start, and says how many that takes.
fn assign_slots(logs: &mut [BlockLog], sm_count: u32) -> Result<u32, Overfull> {
    let mut runs: Vec<&mut StoredRun> = logs.iter_mut().flat_map(|log| &mut log.runs).collect();
    runs.sort_by_key(|run| run.start_ps);
    let mut free_from_by_sm: Vec<Vec<Ps>> = vec![Vec::new(); sm_count as usize];
    for run in runs {
        let (sm, free_from) = (run.sm(), &mut free_from_by_sm[run.sm()]);
        let slot = free_from.iter().position(|&at_ps| at_ps <= run.start_ps);
        let slot = slot.unwrap_or(free_from.len());
        if slot == MAX_SLOTS {
            return Err(Overfull {
                sm: sm as u32,
                most_blocks: MAX_SLOTS,
            });
        }
        free_from.resize(free_from.len().max(slot + 1), 0);
        free_from[slot] = run.end_ps;
        *run = StoredRun::new(
            [run.start_ps, run.end_ps],
            [sm as u16, slot as u16],
            Rule::Unknown,
            None,
        );
    }
    Ok(free_from_by_sm.iter().map(Vec::len).max().unwrap_or(0) as u32)
}
