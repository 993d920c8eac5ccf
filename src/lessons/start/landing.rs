//! The chip and its playback, with the array filling in as blocks finish.

use blockwave_scene::chip::Whereabouts;
use blockwave_state::{Prepared, Run};
use yew::prelude::*;

use super::array::{self, Launch};
use crate::run::{Clock, Reveal, Selection, Stage, use_clock, use_clock_value, use_simulation};
use crate::ui::stores;

#[derive(Properties, PartialEq)]
pub struct LandingProps {
    pub scenario: Prepared,
    #[prop_or_default]
    pub has_array: bool,
}

#[component]
pub fn Landing(props: &LandingProps) -> Html {
    let run = use_simulation(Some(props.scenario.clone())).run;
    let clock = use_clock(run.iter().cloned().collect(), true);
    let selection = use_state_eq(Selection::default);
    let Some(run) = run else {
        return Html::default();
    };
    html! {
        <>
            <Stage runs={vec![(AttrValue::default(), run.clone())]} clock={clock.clone()} selection={*selection}
                on_select={stores(&selection)} reveal={Reveal::AsPlayed} is_plain=true />
            if props.has_array { <Filling {run} {clock} /> }
        </>
    }
}

#[derive(Properties, PartialEq)]
struct FillingProps {
    run: Run,
    clock: Clock,
}

#[component]
fn Filling(FillingProps { run, clock }: &FillingProps) -> Html {
    let blocks = use_clock_value(clock, {
        let run = run.clone();
        move |clock| Whereabouts::of_all(&run, 0, clock.playhead().cue())
    });
    array::filling(Launch::of(run.scenario()), &blocks)
}
