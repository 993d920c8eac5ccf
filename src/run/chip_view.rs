//! The chip, or one SM of it opened.

use blockwave_scene::chip::{self, Chip, Counts};
use blockwave_scene::reel::narrate;
use blockwave_scene::{Cue, Target, sm_detail};
use blockwave_sim::{BlockId, Trace, text};
use yew::prelude::*;

use super::clock::use_clock_value;
use super::narration::Narration;
use super::props::{Reveal, RunProps};
use super::selection::Selection;
use crate::ui::{Canvas, Gesture, Icon, Picture, Pointer};

const KEYS: &str = "Up and Down select a block, Enter opens its SM, and Escape goes back. Space plays. \
                    Left and Right move one block, or one wave with Shift.";

#[component]
pub(super) fn ChipView(props: &RunProps) -> Html {
    let RunProps {
        run,
        clock,
        selection,
        on_select,
        ..
    } = props.clone();
    let still_at = use_clock_value(&clock, |clock| {
        (!clock.is_moving()).then(|| clock.playhead().cue())
    });
    let is_hidden = props.reveal == Reveal::Nothing;
    let picture = use_memo((run.clone(), selection, is_hidden), |_| {
        let (run, playhead, mut chip) = (run.clone(), clock.playhead(), Chip::new(run.clone()));
        (chip.selected, chip.zoom) = (selection.block, selection.zoom);
        Picture::new(move |size| match selection.sm {
            _ if is_hidden => chip::before_launch(&run, size),
            Some(sm) => sm_detail::draw(
                &run,
                size,
                sm,
                playhead.cue().time_ps.min(run.end_ps()),
                selection.block,
            ),
            None => chip.draw(size, playhead.cue()),
        })
    });
    let zooms = use_memo(run.clone(), |run| chip::zooms(run));
    let zoomed = (selection.zoom).and_then(|sm| zooms.iter().find(|sms| sms.contains(&sm)));
    let on_pointer = {
        let on_select = on_select.clone();
        let zooms_first = !zooms.is_empty() && selection.zoom.is_none();
        move |pointer: Pointer| {
            if pointer.gesture == Gesture::Click {
                on_select.emit(match pointer.target {
                    Some(Target::Block(id)) => selection.with_block(id),
                    Some(Target::Sm(sm)) if zooms_first => Selection {
                        zoom: Some(sm),
                        ..selection
                    },
                    Some(Target::Sm(sm)) => Selection {
                        sm: Some(sm),
                        ..selection
                    },
                    _ => Selection {
                        block: None,
                        ..selection
                    },
                });
            }
        }
    };
    let on_key = {
        let (run, on_select) = (run.clone(), on_select.clone());
        Callback::from(move |event: KeyboardEvent| {
            if let Some(selection) = after_key(&event.key(), selection, &run) {
                event.prevent_default();
                on_select.emit(selection);
            }
        })
    };
    let description = match still_at {
        _ if is_hidden => format!(
            "{}, before the launch.",
            text::plural(run.gpu().sm_count, "SM")
        ),
        Some(cue) => format!(
            "{} {KEYS}",
            describe(&run, selection.sm, zoomed.map(Vec::as_slice), cue)
        ),
        None => format!(
            "Blocks move from the queue to the SMs and on to Done. Pause to hear where they are. {KEYS}"
        ),
    };
    let opened = selection.sm.filter(|_| !is_hidden);
    html! {
        <>
            <Canvas name={props.picture_name(&opened.map_or("Chip".to_owned(), |sm| format!("SM {sm}")))} {description}
                moving={(*picture).clone()} playhead={clock.playhead()} {on_pointer} {on_key} />
            <div class="chip-foot">
                if let Some(sm) = opened {
                    {opened_foot(props, sm)}
                } else if !is_hidden {
                    <Narration run={run.clone()} playhead={clock.playhead()} zoomed={zoomed.cloned()} />
                    {ways_in(props, &zooms)}
                }
            </div>
        </>
    }
}

fn opened_foot(props: &RunProps, sm: u32) -> Html {
    let (selection, sm_count) = (props.selection, props.run.gpu().sm_count);
    let open = |sm: Option<u32>| (props.on_select).reform(move |_| Selection { sm, ..selection });
    html! {
        <>
            <p>{"The warps on an SM share its cores. Only a few execute at any instant."}</p>
            {Icon::Left.button("Previous SM", open(Some((sm + sm_count - 1) % sm_count)))}
            {Icon::Right.button("Next SM", open(Some((sm + 1) % sm_count)))}
            <button type="button" class="link" onclick={open(None)}>{if selection.zoom.is_some() { "Close this SM" } else { "All SMs" }}</button>
        </>
    }
}

/// From the whole chip to a few SMs, and to one.
fn ways_in(props: &RunProps, zooms: &[Vec<u32>]) -> Html {
    let (selection, sm) = (props.selection, sm_of(props.selection, &props.run));
    let zoom =
        |zoom: Option<u32>| (props.on_select).reform(move |_| Selection { zoom, ..selection });
    let shown = selection
        .zoom
        .and_then(|sm| zooms.iter().position(|sms| sms.contains(&sm)));
    let open = (props.on_select).reform(move |_| Selection {
        sm: Some(sm),
        ..selection
    });
    html! {
        <div class="ways-in">
            if let Some(shown) = shown {
                {Icon::Left.button("Previous SMs", zoom(Some(zooms[(shown + zooms.len() - 1) % zooms.len()][0])))}
                {Icon::Right.button("Next SMs", zoom(Some(zooms[(shown + 1) % zooms.len()][0])))}
                <button type="button" class="link" onclick={zoom(None)}>{"All SMs"}</button>
            } else if !zooms.is_empty() {
                <button type="button" class="link" onclick={zoom(Some(sm))}>{"Zoom to a few SMs"}</button>
            }
            <button type="button" class="link detail" onclick={open}>{"Open an SM"}</button>
        </div>
    }
}

fn sm_of(selection: Selection, trace: &Trace) -> u32 {
    selection
        .block
        .and_then(|id| trace.block(id))
        .map(|run| run.sm)
        .or(selection.zoom)
        .unwrap_or(0)
}

fn after_key(key: &str, selection: Selection, trace: &Trace) -> Option<Selection> {
    let last = |kernel: usize| trace.kernels()[kernel].grid.count() - 1;
    let block = |kernel, index| Some(selection.with_block(BlockId { kernel, index }));
    match (key, selection.block) {
        ("ArrowDown" | "ArrowUp", None) => block(0, 0),
        ("ArrowDown", Some(BlockId { kernel, index })) if index < last(kernel) => {
            block(kernel, index + 1)
        }
        ("ArrowDown", Some(BlockId { kernel, .. })) => {
            block((kernel + 1) % trace.kernels().len(), 0)
        }
        ("ArrowUp", Some(BlockId { kernel, index })) if index > 0 => block(kernel, index - 1),
        ("ArrowUp", Some(BlockId { kernel, .. })) => {
            let kernel = kernel.checked_sub(1).unwrap_or(trace.kernels().len() - 1);
            block(kernel, last(kernel))
        }
        ("Enter", _) => Some(Selection {
            sm: Some(sm_of(selection, trace)),
            ..selection
        }),
        ("Escape", _) if selection.sm.is_some() => Some(Selection {
            sm: None,
            ..selection
        }),
        ("Escape", _) if selection.zoom.is_some() => Some(Selection {
            zoom: None,
            ..selection
        }),
        ("Escape", Some(_)) => Some(Selection {
            block: None,
            ..selection
        }),
        _ => None,
    }
}

fn describe(trace: &Trace, sm: Option<u32>, zoomed: Option<&[u32]>, cue: Cue) -> String {
    let time_ps = cue.time_ps.min(trace.end_ps());
    let time = text::duration(time_ps);
    if let Some(sm) = sm {
        return format!("At {time}, {}", sm_detail::describe(trace, sm, time_ps));
    }
    let counts = Counts::on(trace, cue);
    let [waiting, resident, paused, done] =
        [counts.waiting, counts.resident, counts.paused, counts.done].map(text::count);
    let paused = if counts.paused > 0 {
        format!(", {paused} paused")
    } else {
        String::new()
    };
    format!(
        "At {time}: {waiting} waiting, {resident} on the GPU{paused} and {done} done. {}",
        narrate(trace, cue, zoomed)
    )
}
