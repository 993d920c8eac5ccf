//! The measured run with the simulated one drawn over it.

use blockwave_scene::differences::Differences;
use blockwave_state::Run;
use yew::prelude::*;

use crate::run::Clock;
use crate::ui::{Canvas, Picture};

const DESCRIPTION: &str = "Each kernel's resident blocks through time, measured and simulated. \
    The table under The error gives each kernel's start and end.";

#[derive(Properties, PartialEq)]
pub(super) struct DifferencesProps {
    /// Measured, then simulated.
    pub runs: [Run; 2],
    pub clock: Clock,
}

#[component]
pub(super) fn DifferencesView(props: &DifferencesProps) -> Html {
    let pictures = use_memo(props.runs.clone(), |runs| {
        let (drawn, timed, clock) = (runs.clone(), runs.clone(), props.clock.clone());
        (
            Picture::new(move |size| differences(&drawn).draw(size)),
            Picture::new(move |size| differences(&timed).playhead(size, clock.time_ps())),
        )
    });
    let (still, moving) = (*pictures).clone();
    html!(<Canvas name="Differences" description={DESCRIPTION} {still} {moving} playhead={props.clock.playhead()} />)
}

fn differences([measured, simulated]: &[Run; 2]) -> Differences<'_> {
    Differences {
        measured,
        simulated,
    }
}
