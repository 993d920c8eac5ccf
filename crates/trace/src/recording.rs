//! Checks a recording against the scenario that it claims to have run.

use blockwave_base::limits::MAX_TIME_PS;
use blockwave_base::text::{count, plural};
use blockwave_base::{Ps, ScenarioError};
use blockwave_scenario::Scenario;
use blockwave_scenario::check::Checked;
use blockwave_scenario::launch::SimError;

use crate::measured::visible_end_ps;
use crate::{Builder, MeasuredLaunch, Overfull, Trace};

impl Trace {
    /// `block_runs` has, for each kernel, the SM, start and end of each block in index order.
    pub fn from_recording(
        scenario: &Scenario,
        block_runs: &[Vec<(u32, Ps, Ps)>],
    ) -> Result<Self, SimError> {
        let checked = Checked::new(scenario)?;
        if block_runs.len() != checked.launches.len() {
            let message = format!(
                "The scenario launches {}, and the recording has {}.",
                plural(checked.launches.len() as u64, "kernel"),
                count(block_runs.len() as u64)
            );
            return Err(ScenarioError::new("block_runs", message).into());
        }
        let launches = (block_runs.iter().enumerate())
            .map(|(id, blocks)| launch(&checked, id, blocks))
            .collect::<Result<Vec<_>, _>>()?;
        let mut builder = Builder::for_scenario(scenario, &checked);
        builder
            .add_measured(&launches)
            .map_err(|Overfull { sm, most_blocks }| {
                let message = format!("SM {sm} would hold more than {most_blocks} blocks at once.");
                ScenarioError::new("block_runs", message)
            })?;
        Ok(builder.finish())
    }
}

fn launch<'a>(
    checked: &Checked,
    id: usize,
    blocks: &'a [(u32, Ps, Ps)],
) -> Result<MeasuredLaunch<'a>, ScenarioError> {
    let kernel = &checked.kernels[checked.launches[id].1];
    if blocks.len() as u64 != kernel.grid.count() {
        let message = format!(
            "The kernel has {}, and the recording has {}.",
            plural(kernel.grid.count(), "block"),
            count(blocks.len() as u64)
        );
        return Err(ScenarioError::new(format!("block_runs[{id}]"), message));
    }
    for (index, &(sm, start_ps, end_ps)) in blocks.iter().enumerate() {
        let invalid = |message| ScenarioError::new(format!("block_runs[{id}][{index}]"), message);
        if sm >= checked.gpu.sm_count {
            let sms = plural(checked.gpu.sm_count, "SM");
            return Err(invalid(format!("There is no SM {sm}: the GPU has {sms}.")));
        }
        if end_ps < start_ps || end_ps > MAX_TIME_PS {
            let message = "A block must end after it starts, and within 100 days.";
            return Err(invalid(message.to_owned()));
        }
    }
    let start_ps = blocks.iter().map(|block| block.1).min().unwrap_or(0);
    let end_ps = blocks.iter().map(visible_end_ps).max().unwrap_or(0);
    Ok(MeasuredLaunch {
        launch_ps: kernel.launch_ps,
        span: start_ps..end_ps,
        blocks,
    })
}
