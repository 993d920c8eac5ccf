//! The runs of a playground, derived by whoever shows it, so that their words can rest on them too.

use blockwave_state::{Prepared, Run};
use yew::prelude::*;

use crate::route::use_scratch;
use crate::run::{Clock, Outcome, Reveal, use_clock, use_concealed};

#[derive(Clone, PartialEq)]
pub struct Playing {
    /// The user's trial, or else the original.
    pub scenario: Prepared,
    pub outcome: Outcome,
    pub pinned: Outcome,
    /// The runs on the stage, each with its name.
    pub runs: Vec<(AttrValue, Run)>,
    pub clock: Clock,
    pub reveal: Reveal,
}

#[hook]
pub fn use_playing(original: Prepared, pinned: Option<Prepared>, reveal: Reveal) -> Playing {
    let bench = use_scratch().bench;
    let scenario = bench.trial.unwrap_or(original);
    let is_hidden = reveal == Reveal::Nothing;
    let outcome = use_concealed(Some(scenario.clone()), bench.before_edit, is_hidden);
    let pinned = use_concealed(pinned, None, is_hidden);
    let named = [
        ("This run", outcome.run.as_ref()),
        ("Pinned", pinned.current()),
    ];
    let runs: Vec<(AttrValue, Run)> = named
        .into_iter()
        .filter_map(|(name, run)| Some((name.into(), run?.clone())))
        .collect();
    let autoplay = !is_hidden && outcome.error.is_none();
    let clock = use_clock(runs.iter().map(|(_, run)| run.clone()).collect(), autoplay);
    Playing {
        scenario,
        outcome,
        pinned,
        runs,
        clock,
        reveal,
    }
}

impl Playing {
    /// The scenario's run and its clock, once there is one.
    pub fn shown(&self) -> Option<(Run, Clock)> {
        Some((self.outcome.current()?.clone(), self.clock.clone()))
    }
}
