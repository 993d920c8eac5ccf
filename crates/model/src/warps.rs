//! How a resident warp spends its time, which is mostly not executing.

use crate::machine::fourth_power;
use crate::pace::{Model, Resident};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WarpState {
    Issuing,
    /// For the result of its last instruction, or for its block to start.
    StalledOnDependency,
    StalledOnMemory,
    /// Ready, while its scheduler issues for another warp.
    WaitingForTurn,
}

/// Shares of a warp's life, which add up to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WarpTime {
    pub issuing: f64,
    pub stalled_on_dependency: f64,
    pub stalled_on_memory: f64,
    pub waiting_for_turn: f64,
}

impl Model {
    /// For a warp of `residents[which]`, given its kernel's entry in [`Self::slowdowns`].
    pub fn warp_time(&self, residents: &[Resident], which: usize, slowdown: f64) -> WarpTime {
        let (machine, cost) = (&self.machine, residents[which].cost);
        let on_sm = self.block_ps(residents, which) / machine.ps_per_cycle;
        let issuing = (cost.instructions * machine.issue_cycles).min(on_sm);
        let dependency = (cost.latency - cost.memory_latency - issuing).max(0.0);
        let memory = cost
            .memory_latency
            .min(on_sm - issuing - dependency)
            .max(0.0);

        // The rest is queueing, which is laid to each part of the SM as it weighs in the soft maximum.
        let queueing = (on_sm - issuing - dependency - memory).max(0.0);
        let loads = self.sm_loads(residents, which);
        let [issue, l1, link, turnover] =
            [loads.issue, loads.l1, loads.link, loads.turnover].map(fourth_power);
        let queued =
            |weight: f64| queueing * weight / (issue + l1 + link + turnover).max(f64::MIN_POSITIVE);
        let life = on_sm * slowdown;
        WarpTime {
            issuing: issuing / life,
            stalled_on_dependency: (dependency + queued(turnover)) / life,
            stalled_on_memory: (memory + queued(l1 + link) + life - on_sm) / life,
            waiting_for_turn: queued(issue) / life,
        }
    }
}

impl WarpTime {
    pub fn shares(&self) -> [(WarpState, f64); 4] {
        [
            (WarpState::Issuing, self.issuing),
            (WarpState::StalledOnDependency, self.stalled_on_dependency),
            (WarpState::StalledOnMemory, self.stalled_on_memory),
            (WarpState::WaitingForTurn, self.waiting_for_turn),
        ]
    }

    /// An illustration: the state after `rounds` rounds, each of which passes through every state
    /// for its share. Spread a scheduler's n warps 1/n of a round apart, and they take turns.
    pub fn state_at(&self, rounds: f64) -> WarpState {
        let mut left = rounds.rem_euclid(1.0);
        let reached = self.shares().into_iter().find(|(_, share)| {
            left -= share;
            left < 0.0
        });
        reached.map_or(WarpState::Issuing, |(state, _)| state)
    }
}

impl WarpState {
    pub fn label(self) -> &'static str {
        match self {
            Self::Issuing => "executing",
            Self::StalledOnDependency => "awaiting a result",
            Self::StalledOnMemory => "awaiting memory",
            Self::WaitingForTurn => "awaiting its turn",
        }
    }
}
