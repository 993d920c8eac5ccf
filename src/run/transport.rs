//! Play, pause, step, speed and scrub.

use std::cell::Cell;

use blockwave_sim::{Ps, text};
use gloo::events::{EventListener, EventListenerOptions};
use js_sys::Date;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};
use yew::prelude::*;

use super::clock::{Clock, use_clock_value};
use super::narration::show_text;
use crate::ui::{Choice, Entry, Icon, Select};

/// While playing, the time is written this often. Faster, it can't be read and costs a layout a frame.
const READOUT_MS: f64 = 100.0;

const HELD: &str = "Time stops while blocks move.";

const SCRUB_STEPS: u32 = 300;
const SPEEDS: [(i32, &str); 7] = [
    (-6, "1/64×"),
    (-4, "1/16×"),
    (-2, "¼×"),
    (-1, "½×"),
    (0, "1×"),
    (1, "2×"),
    (2, "4×"),
];

#[derive(Properties, PartialEq)]
pub struct TransportProps {
    pub clock: Clock,
}

#[component]
pub fn Transport(TransportProps { clock }: &TransportProps) -> Html {
    let (is_playing, has_ended, doublings) = use_clock_value(clock, |clock| {
        (clock.is_playing(), clock.has_ended(), clock.doublings())
    });
    let (scrubber, readout, note) = (use_node_ref(), use_node_ref(), use_node_ref());
    use_effect_with(
        (
            clock.clone(),
            [scrubber.clone(), readout.clone(), note.clone()],
        ),
        |(clock, nodes)| {
            let (watched, nodes) = (clock.clone(), nodes.clone());
            let shown_ms = Cell::new(0.0);
            let subscription = clock.playhead().subscribe(move || {
                if !watched.is_playing() || Date::now() - shown_ms.get() >= READOUT_MS {
                    shown_ms.set(Date::now());
                    show_time(&watched, &nodes);
                }
            });
            subscription();
            let keys = listen_for_keys(clock.clone());
            || drop((subscription, keys))
        },
    );
    let does = |action: fn(&Clock)| {
        let clock = clock.clone();
        Callback::from(move |_| action(&clock))
    };
    let oninput = {
        let clock = clock.clone();
        move |event: InputEvent| {
            let step = event
                .target_unchecked_into::<HtmlInputElement>()
                .value_as_number() as u128;
            clock.seek((u128::from(clock.end_ps()) * step / u128::from(SCRUB_STEPS)) as Ps);
        }
    };
    let set_speed = {
        let clock = clock.clone();
        move |entry: Entry| {
            entry
                .text
                .parse()
                .map(|doublings| clock.set_doublings(doublings))
                .map_err(|_| "Pick a speed.".to_owned())
        }
    };
    let speeds: Vec<Choice> = SPEEDS
        .iter()
        .map(|(doublings, label)| Choice::new(doublings.to_string(), *label))
        .collect();
    let (icon, label) = match (is_playing, has_ended) {
        (true, _) => (Icon::Pause, "Pause"),
        (_, true) => (Icon::Play, "Play again"),
        _ => (Icon::Play, "Play"),
    };
    html! {
        <div class="transport" role="group" aria-label="Playback" data-control="playback">
            <button type="button" class="primary play" onclick={does(Clock::toggle)}>{icon}{label}</button>
            <span class="detail">
                {Icon::Restart.button("Restart", does(Clock::restart))}
                {Icon::WaveBack.button("Previous wave", does(Clock::wave_back))}
            </span>
            <button type="button" class="step" aria-label="Step back" title="Move one block back (Left, or Shift and Left for a wave)" onclick={does(Clock::step_back)}>
                {Html::from(Icon::StepBack)}
            </button>
            <button type="button" class="step" aria-label="Step forward" title="Move the next block (Right, or Shift and Right for a wave)" onclick={does(Clock::step_forward)}>
                {Icon::StepForward}<span>{"Step"}</span>
            </button>
            <span class="detail">{Icon::WaveForward.button("Next wave", does(Clock::wave_forward))}</span>
            <span class="detail"><Select label="Speed" hides_label=true choices={speeds} value={doublings.to_string()} set={set_speed} /></span>
            <input ref={scrubber} type="range" class="detail" min="0" max={SCRUB_STEPS.to_string()} aria-label="Playhead" {oninput} />
            <span class="readout"><span ref={readout} /><small ref={note} /></span>
        </div>
    }
}

fn show_time(clock: &Clock, [scrubber, readout, note]: &[NodeRef; 3]) {
    let time = text::duration(clock.time_ps());
    show_text(readout, &format!("t = {time}"));
    show_text(note, if clock.holds() { HELD } else { "" });
    let Some(scrubber) = scrubber.cast::<HtmlInputElement>() else {
        return;
    };
    let step =
        (clock.time_ps() as f64 / clock.end_ps().max(1) as f64 * f64::from(SCRUB_STEPS)).round();
    if scrubber.value_as_number() != step {
        scrubber.set_value_as_number(step);
    }
    // A screen reader would read out every frame's value.
    if !clock.is_playing() {
        let _ = scrubber.set_attribute("aria-valuetext", &time);
    }
}

/// Keys that work wherever no control has a use of its own for them.
fn listen_for_keys(clock: Clock) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&gloo::utils::window(), "keydown", options, move |event| {
        let Some(event) = event.dyn_ref::<KeyboardEvent>() else {
            return;
        };
        let is_in = |selector| {
            event
                .target_dyn_into::<Element>()
                .is_some_and(|target| target.closest(selector).is_ok_and(|found| found.is_some()))
        };
        let is_modified = event.ctrl_key() || event.alt_key() || event.meta_key();
        if event.default_prevented()
            || is_modified
            || is_in("input, select, textarea, [contenteditable], dialog, [role=region]")
        {
            return;
        }
        match event.key().as_str() {
            " " if !is_in("button, summary, a") => clock.toggle(),
            "ArrowLeft" if event.shift_key() => clock.wave_back(),
            "ArrowRight" if event.shift_key() => clock.wave_forward(),
            "ArrowLeft" => clock.step_back(),
            "ArrowRight" => clock.step_forward(),
            _ => return,
        }
        event.prevent_default();
    })
}
