//! The line under a chip. It changes with every block, so it is written outside the virtual DOM.

use blockwave_scene::reel::narrate;
use blockwave_state::Run;
use yew::prelude::*;

use crate::ui::Playhead;

#[derive(Properties, PartialEq)]
pub(super) struct NarrationProps {
    pub run: Run,
    pub playhead: Playhead,
    /// The SMs on show, where that is not all of them.
    pub zoomed: Option<Vec<u32>>,
}

#[component]
pub(super) fn Narration(
    NarrationProps {
        run,
        playhead,
        zoomed,
    }: &NarrationProps,
) -> Html {
    let node = use_node_ref();
    use_effect_with((run.clone(), playhead.clone(), zoomed.clone()), {
        let node = node.clone();
        move |(run, playhead, zoomed)| {
            let (run, watched, zoomed) = (run.clone(), playhead.clone(), zoomed.clone());
            let subscription = playhead.subscribe(move || {
                show_text(&node, &narrate(&run, watched.cue(), zoomed.as_deref()))
            });
            subscription();
            || drop(subscription)
        }
    });
    html!(<p ref={node} class="narration" />)
}

/// Leaves an unchanged text alone, which spares the browser a layout.
pub(super) fn show_text(node: &NodeRef, text: &str) {
    if let Some(node) = node
        .get()
        .filter(|node| node.text_content().as_deref() != Some(text))
    {
        node.set_text_content(Some(text));
    }
}
