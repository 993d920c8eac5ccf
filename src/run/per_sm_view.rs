//! Blocks run by each SM and, where the kernel has them, work items.

use blockwave_scene::Target;
use blockwave_scene::per_sm::Tally;
use blockwave_sim::text;
use yew::prelude::*;

use super::props::RunProps;
use super::selection::Selection;
use crate::ui::{Canvas, Gesture, Picture, Pointer};

#[component]
pub(super) fn PerSmView(props: &RunProps) -> Html {
    let charts = use_memo(props.run.clone(), |run| {
        let chart = |(name, tally): (&'static str, Tally)| {
            let totals: Vec<String> = tally.totals().into_iter().map(text::count).collect();
            let description = format!("{} From SM 0 on: {}.", tally.describe(), totals.join("; "));
            (
                name,
                description,
                Picture::new(move |size| tally.draw(size)),
            )
        };
        let items = Tally::items(run).map(|tally| ("Items done by each SM", tally));
        [("Blocks run by each SM", Tally::blocks(run))]
            .into_iter()
            .chain(items)
            .map(chart)
            .collect::<Vec<_>>()
    });
    let (selection, on_select) = (props.selection, props.on_select.clone());
    let on_pointer = Callback::from(move |pointer: Pointer| {
        if let (Gesture::Click, Some(Target::Sm(sm))) = (pointer.gesture, pointer.target) {
            on_select.emit(Selection {
                sm: Some(sm),
                ..selection
            });
        }
    });
    html! {
        <div class="side-by-side">
            for (name, description, picture) in charts.iter() {
                <Canvas name={props.picture_name(name)} description={description.clone()} still={picture.clone()} on_pointer={on_pointer.clone()} />
            }
        </div>
    }
}
