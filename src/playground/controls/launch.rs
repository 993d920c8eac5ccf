//! The grid and the block.

use blockwave_sim::SimError;
use blockwave_sim::gpu::WARP_SIZE;
use blockwave_sim::scenario::Dim;
use blockwave_sim::text::{count, plural};
use blockwave_state::Shared;
use yew::prelude::*;

use super::hint;
use crate::playground::disclosure::Layout;
use crate::playground::editor::Editor;
use crate::ui::{Knob, Stops, Switch, parse, stores};

const MOST_BLOCKS_BY_SLIDER: u64 = 1 << 17;

#[derive(Properties, PartialEq)]
pub struct LaunchProps {
    pub editor: Editor,
    pub is_revealed: bool,
    pub layout: Layout,
    /// Whether the further settings are open.
    pub has_more: bool,
    pub refusal: Option<Shared<SimError>>,
}

#[component]
pub fn Launch(props: &LaunchProps) -> Html {
    let LaunchProps {
        editor,
        is_revealed,
        layout,
        ..
    } = props;
    let keeps_size = use_state_eq(|| true);
    let (kernel, keep) = (editor.kernel(), *keeps_size);
    let grid = kernel.grid().unwrap_or(1.into());
    let set_blocks = editor
        .set_kernel(|kernel, text| parse::shape(text).map(|blocks| kernel.set_blocks(blocks)));
    let set_threads = editor.set_kernel(move |kernel, text| {
        parse::shape(text).map(|threads| kernel.set_threads(threads, keep))
    });
    let warp = u64::from(WARP_SIZE);
    let whole_warps =
        (1..=u64::from(editor.gpu.limits.threads_per_block) / warp).map(|warps| warps * warp);
    let thread_stops = Stops::new([1, 2, 4, 8, 16].into_iter().chain(whole_warps));
    let size = kernel.kept_size();
    let has_switch = props.has_more && layout.shows("keep");
    // On a phone the sentence about a refusal may have scrolled away, so the knob says it too.
    let refusal = match props.refusal.as_deref() {
        Some(SimError::Launch(refusal)) if refusal.kernel == editor.index => Some(refusal),
        _ => None,
    };
    let blames_block = refusal
        .and_then(|it| it.nearest.as_ref())
        .is_none_or(|it| it.threads != kernel.threads || it.grid() == kernel.grid());
    let beside = |is_blamed: bool| html!(if let Some(refusal) = refusal.filter(|_| is_blamed) { <p class="problem refusal">{&refusal.message}</p> });
    html! {
        <div class="contents">
            if layout.shows("blocks") {
                <div data-control="blocks">
                    <Knob label="Blocks per grid" slider_label="Number of blocks" text={typed(grid)} value={grid.count() as f64}
                        stops={Stops::doubling(MOST_BLOCKS_BY_SLIDER)} set={set_blocks} has_letters=true />
                    {beside(!blames_block)}
                    {hint("A block is a group of threads, and runs on one SM. The grid is all the blocks.")}
                </div>
            }
            if layout.shows("threads") {
                <div data-control="threads">
                    <Knob label="Threads per block" slider_label="Number of threads" text={typed(kernel.threads)} value={kernel.threads.count() as f64}
                        stops={thread_stops} set={set_threads} has_letters=true />
                    {beside(blames_block)}
                    if !has_switch {
                        {hint(match size.filter(|_| keep) {
                            Some(size) => format!("The work needs {} in all, so this knob also changes the number of blocks.", plural(size, "thread")),
                            None => "Bigger blocks take more room on an SM.".to_owned(),
                        })}
                    } else {
                        if *is_revealed { {hint(kernel.warps_in_words())} }
                        if let Some(size) = size {
                            <Switch label={format!("Keep n = {} elements", count(size))} is_on={keep} on_switch={stores(&keeps_size)} />
                            if !keep {
                                {hint("Now smaller blocks do less work in all.")}
                            } else if let Some(working) = kernel.grid_working() {
                                <p class="hint sum">{working}</p>
                            }
                        }
                    }
                </div>
            }
        </div>
    }
}

pub(super) fn typed(dim: Dim) -> String {
    dim.axes()
        .iter()
        .map(u64::to_string)
        .collect::<Vec<_>>()
        .join("×")
}
