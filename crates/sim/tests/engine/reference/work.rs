//! Blocks with work: at every instant, each one's speed is worked out afresh from all the others.

use std::collections::BTreeMap;

use blockwave_sim::Ps;
use blockwave_sim::work::{BlockCost, Demand, Resident};

use super::Naive;

/// Less than this is left when the clock's next step would overshoot by more.
const ROUNDING_PS: f64 = 0.51;

#[derive(Clone, Copy)]
pub struct Progress {
    share_left: f64,
    /// How long the whole block would take at its present speed.
    whole_ps: f64,
}

impl Progress {
    pub const AT_START: Self = Self {
        share_left: 1.0,
        whole_ps: f64::INFINITY,
    };

    /// Says whether it is done.
    pub fn pass(&mut self, time_ps: Ps) -> bool {
        self.share_left -= time_ps as f64 / self.whole_ps;
        self.share_left * self.whole_ps <= ROUNDING_PS
    }
}

impl Naive<'_> {
    pub(super) fn set_speeds(&mut self, context: usize) {
        let mut counts: BTreeMap<u32, BTreeMap<usize, u32>> = BTreeMap::new();
        for block in self.blocks_of(context).filter(|it| it.progress.is_some()) {
            *counts
                .entry(block.sm)
                .or_default()
                .entry(block.launch)
                .or_default() += 1;
        }
        let costs = &self.costs;
        let cost = |launch: usize| -> &BlockCost { costs[launch].as_ref().expect("it has work") };
        let mut times = BTreeMap::new();
        let mut demands: BTreeMap<usize, Demand> = BTreeMap::new();
        for (&sm, counts) in &counts {
            let residents: Vec<Resident> = (counts.iter().map(|(&launch, &blocks)| Resident {
                cost: cost(launch),
                blocks,
            }))
            .collect();
            for (which, (&launch, &blocks)) in counts.iter().enumerate() {
                let time_ps = self.model.block_ps(&residents, which);
                times.insert((sm, launch), time_ps);
                let none = Demand {
                    cost: cost(launch),
                    blocks: 0,
                    blocks_per_ps: 0.0,
                };
                let demand = demands.entry(launch).or_insert(none);
                demand.blocks += u64::from(blocks);
                demand.blocks_per_ps += f64::from(blocks) / time_ps;
            }
        }
        let mut slowdowns = Vec::new();
        self.model.slowdowns(
            &demands.values().copied().collect::<Vec<_>>(),
            &mut slowdowns,
        );
        let slowdowns: BTreeMap<usize, f64> = demands.into_keys().zip(slowdowns).collect();
        for block in &mut self.blocks {
            if let (Some(progress), Some(time_ps)) =
                (&mut block.progress, times.get(&(block.sm, block.launch)))
            {
                progress.whole_ps = time_ps * slowdowns[&block.launch];
                block.left_ps = ((progress.share_left * progress.whole_ps).round() as Ps).max(1);
            }
        }
    }
}
