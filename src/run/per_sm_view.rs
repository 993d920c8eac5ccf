//! Blocks run by each SM and, where the kernel has them, work items.

use blockwave_scene::Target;
use blockwave_scene::per_sm::Tally;
use blockwave_sim::text;
use blockwave_state::Shared;
use yew::prelude::*;

use super::props::RunProps;
use super::selection::Selection;
use crate::ui::{Canvas, Gesture, Picture, Pointer, sets};

#[component]
pub(super) fn PerSmView(props: &RunProps) -> Html {
    let tallies = use_memo(props.run.clone(), |run| {
        let items = Tally::items(run).map(|tally| ("Items done by each SM", tally));
        let all = [("Blocks run by each SM", Tally::blocks(run))]
            .into_iter()
            .chain(items);
        (all.map(|(name, tally)| (name, Shared::from(tally)))).collect::<Vec<_>>()
    });
    let pointed = use_state_eq(|| None::<u32>);
    let on_pointer = {
        let (selection, on_select, pointed) =
            (props.selection, props.on_select.clone(), pointed.clone());
        Callback::from(
            move |pointer: Pointer| match (pointer.gesture, pointer.target) {
                (Gesture::Click, Some(Target::Sm(sm))) => on_select.emit(Selection {
                    sm: Some(sm),
                    ..selection
                }),
                (Gesture::Move, Some(Target::Sm(sm))) => pointed.set(Some(sm)),
                (Gesture::Move, _) => pointed.set(None),
                _ => {}
            },
        )
    };
    let chart = |(name, tally): &(&str, Shared<Tally>)| {
        let totals: Vec<String> = tally.totals().into_iter().map(text::count).collect();
        let description = format!("{} From SM 0 on: {}.", tally.describe(), totals.join("; "));
        let (tally, pointed) = (tally.clone(), *pointed);
        let still = Picture::new(move |size| tally.draw_pointed(size, pointed));
        html!(<Canvas name={props.picture_name(name)} {description} {still} on_pointer={on_pointer.clone()} />)
    };
    html!(<div class="side-by-side" onpointerleave={sets(&pointed, None)}>{for tallies.iter().map(chart)}</div>)
}
