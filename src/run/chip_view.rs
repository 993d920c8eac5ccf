//! The chip, or one SM of it opened.

use blockwave_scene::chip::{self, Counts};
use blockwave_scene::{Target, sm_detail};
use blockwave_sim::{BlockId, Ps, Trace, text};
use yew::prelude::*;

use super::clock::use_clock_value;
use super::props::{Reveal, RunProps};
use super::selection::Selection;
use crate::ui::{Canvas, Gesture, Icon, Picture, Pointer};

const KEYS: &str = "Up and Down select a block, Enter opens its SM, and Escape goes back. Space plays; Left and Right step.";

#[component]
pub(super) fn ChipView(props: &RunProps) -> Html {
    let RunProps {
        run,
        clock,
        selection,
        on_select,
        ..
    } = props.clone();
    let paused_at = use_clock_value(&clock, |clock| {
        (!clock.is_playing()).then(|| clock.time_ps())
    });
    let is_hidden = props.reveal == Reveal::Nothing;
    let picture = use_memo((run.clone(), selection, is_hidden), |_| {
        let (run, clock) = (run.clone(), clock.clone());
        Picture::new(move |size| match selection.sm {
            _ if is_hidden => chip::before_launch(&run, size),
            Some(sm) => sm_detail::draw(&run, size, sm, clock.time_ps(), selection.block),
            None => chip::draw(&run, size, clock.playhead().moment(), selection.block),
        })
    });
    let on_pointer = {
        let on_select = on_select.clone();
        move |pointer: Pointer| match (pointer.gesture, pointer.target) {
            (Gesture::Click, Some(Target::Block(id))) => on_select.emit(selection.with_block(id)),
            (Gesture::Click, Some(Target::Sm(sm))) => on_select.emit(Selection {
                sm: Some(sm),
                ..selection
            }),
            (Gesture::Click, _) => on_select.emit(Selection {
                block: None,
                ..selection
            }),
            _ => {}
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
    let description = match paused_at {
        _ if is_hidden => format!(
            "{}, before the launch.",
            text::plural(run.gpu().sm_count, "SM")
        ),
        Some(time_ps) => format!("{} {KEYS}", describe(&run, selection.sm, time_ps)),
        None => format!(
            "Blocks move from the queue to the SMs and on to Done. Pause to hear where they are. {KEYS}"
        ),
    };
    let open = |sm: Option<u32>| on_select.reform(move |_| Selection { sm, ..selection });
    let sm_count = run.gpu().sm_count;
    let opened = selection.sm.filter(|_| !is_hidden);
    html! {
        <>
            <Canvas name={props.picture_name(&opened.map_or("Chip".to_owned(), |sm| format!("SM {sm}")))} {description}
                moving={(*picture).clone()} playhead={clock.playhead()} {on_pointer} {on_key} />
            <div class="chip-foot">
                if let Some(sm) = opened {
                    <p>{"Resident warps share the SM's cores. Only a few execute at any instant."}</p>
                    {Icon::Left.button("Previous SM", open(Some((sm + sm_count - 1) % sm_count)))}
                    {Icon::Right.button("Next SM", open(Some((sm + 1) % sm_count)))}
                    <button type="button" class="link" onclick={open(None)}>{"All SMs"}</button>
                } else if !is_hidden {
                    <p>
                        if run.is_recorded() {
                            {"One recorded run. A real first wave arrives over some nanoseconds, not all at t = 0."}
                        } else {
                            {"One possible schedule: CUDA promises no order and no SM. Blocks on one SM share its cores."}
                        }
                        if chip::has_barred_sms(&run) { {" Striped SMs are over the MPS limit."} }
                    </p>
                    <button type="button" class="link" onclick={open(Some(sm_of(selection, &run)))}>{"Open an SM"}</button>
                }
            </div>
        </>
    }
}

fn sm_of(selection: Selection, trace: &Trace) -> u32 {
    selection
        .block
        .and_then(|id| trace.block(id))
        .map_or(0, |run| run.sm)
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
        ("Escape", Some(_)) => Some(Selection {
            block: None,
            ..selection
        }),
        _ => None,
    }
}

fn describe(trace: &Trace, sm: Option<u32>, time_ps: Ps) -> String {
    let time = text::duration(time_ps);
    if let Some(sm) = sm {
        return format!("At {time}, {}", sm_detail::describe(trace, sm, time_ps));
    }
    let counts = Counts::at(trace, time_ps);
    let [waiting, resident, paused, done] =
        [counts.waiting, counts.resident, counts.paused, counts.done].map(text::count);
    let paused = if counts.paused > 0 {
        format!(", {paused} paused")
    } else {
        String::new()
    };
    format!("At {time}: {waiting} waiting, {resident} resident{paused} and {done} done.")
}
