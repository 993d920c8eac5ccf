//! What each view of one run is given.

use blockwave_state::Run;
use yew::prelude::*;

use super::clock::Clock;
use super::selection::Selection;

/// How much a run gives away, so that a class can predict it first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reveal {
    /// The GPU and the queue, before any block is placed.
    Nothing,
    /// The chip as it plays, without figures or charts.
    AsPlayed,
    #[default]
    All,
}

#[derive(Clone, Properties, PartialEq)]
pub(super) struct RunProps {
    /// Empty for a run on its own.
    pub name: AttrValue,
    pub run: Run,
    pub clock: Clock,
    pub selection: Selection,
    pub on_select: Callback<Selection>,
    pub reveal: Reveal,
}

impl RunProps {
    /// `Chip`, or `Chip, pinned` beside another run.
    pub fn picture_name(&self, kind: &str) -> String {
        if self.name.is_empty() {
            kind.to_owned()
        } else {
            format!("{kind}, {}", self.name)
        }
    }
}
