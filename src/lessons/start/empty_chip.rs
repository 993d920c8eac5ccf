//! The chip before any block is placed, with the room for each block drawn.

use blockwave_scene::Cue;
use blockwave_scene::chip::Chip;
use blockwave_sim::text::plural;
use blockwave_state::Prepared;
use yew::prelude::*;

use crate::run::use_simulation;
use crate::ui::{Canvas, Picture};

#[derive(Properties, PartialEq)]
pub struct EmptyChipProps {
    pub scenario: Prepared,
}

#[component]
pub fn EmptyChip(props: &EmptyChipProps) -> Html {
    let Some(run) = use_simulation(Some(props.scenario.clone())).run else {
        return Html::default();
    };
    let description = format!(
        "The GPU has {}. Each is empty, and has room for {}.",
        plural(run.gpu().sm_count, "SM"),
        plural(run.kernels()[0].occupancy.blocks_per_sm, "block")
    );
    let unmoved = Cue {
        moved: Some(0),
        ..Cue::default()
    };
    let chip = Chip::new(run);
    let still = Picture::new(move |size| chip.draw(size, unmoved));
    html!(<div class="card chips"><Canvas name="Chip" {description} {still} /></div>)
}
