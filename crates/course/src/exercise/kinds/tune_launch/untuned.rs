//! The run that a tuning problem opens.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, Kernel};

use crate::exercise::machine::on_preset;

pub(super) const UNTUNED: &str = "The launch before tuning: change it on the controls";

pub(super) fn before_tuning(preset: &str, arithmetic: Arithmetic, kernel: Kernel) -> Scenario {
    Scenario {
        title: Some(UNTUNED.to_owned()),
        gpu: on_preset(preset),
        arithmetic,
        kernels: vec![kernel],
        ..Scenario::default()
    }
}
