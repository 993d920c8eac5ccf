//! The array of "Start here", drawn in rows that each hold one block's elements.

use blockwave_scene::chip::Whereabouts;
use blockwave_sim::Scenario;
use gloo::timers::callback::Timeout;
use yew::prelude::*;

use crate::ui::{Icon, prefers_reduced_motion, sets};

/// The loop's first turns are slow enough to read, and then it hurries.
const FIRST_TURN_MS: u32 = 700;
const QUICKEST_TURN_MS: u32 = 25;

/// The thread whose `i` is worked out as an example, by its block and its number there.
const EXAMPLE: (usize, usize) = (2, 5);

#[derive(Clone, Copy, PartialEq)]
pub struct Launch {
    blocks: usize,
    threads: usize,
}

impl Launch {
    pub fn of(scenario: &Scenario) -> Self {
        let kernel = &scenario.kernels[0];
        Self {
            blocks: kernel.grid().map_or(0, |grid| grid.count()) as usize,
            threads: kernel.threads.count() as usize,
        }
    }

    fn elements(self) -> usize {
        self.blocks * self.threads
    }
}

/// An element's class, and the number that is written in it.
type Cell = (&'static str, Option<usize>);

fn written(i: usize) -> Cell {
    ("written", Some(2 * i))
}

#[derive(Properties, PartialEq)]
pub struct LoopingProps {
    pub launch: Launch,
}

#[component]
pub fn Looping(&LoopingProps { launch }: &LoopingProps) -> Html {
    let last = launch.elements() - 1;
    let (turn, is_running) = (
        use_state_eq(|| 0),
        use_state_eq(|| !prefers_reduced_motion()),
    );
    let (now, runs) = (*turn, *is_running && *turn < last);
    use_effect_with((now, runs), {
        let turn = turn.setter();
        move |_| {
            let wait_ms = (FIRST_TURN_MS / (1 + now as u32 / 2)).max(QUICKEST_TURN_MS);
            let timer = runs.then(|| Timeout::new(wait_ms, move || turn.set(now + 1)));
            || drop(timer)
        }
    });
    let goes = |to: usize, runs: bool| {
        let (turn, run) = (turn.setter(), sets(&is_running, runs));
        run.reform(move |_: MouseEvent| turn.set(to))
    };
    let (icon, label, toggle) = match runs {
        true => (Icon::Pause, "Pause", goes(now, false)),
        false if now == last => (Icon::Play, "Play again", goes(0, true)),
        false => (Icon::Play, "Play", goes(now, true)),
    };
    let cell = |i: usize| match i {
        _ if i == now => ("chosen", written(i).1),
        _ if i < now => written(i),
        _ => ("", None),
    };
    let caption = format!(
        "When i is {now}, the loop writes {} into a[{now}].",
        2 * now
    );
    html! {
        <>
            {picture(launch, caption, None, &cell)}
            <div class="transport" role="group" aria-label="Playback">
                <button type="button" class="primary play" onclick={toggle}>{icon}{label}</button>
                <button type="button" onclick={goes((now + 1).min(last), false)}>{Icon::StepForward}{"Step"}</button>
            </div>
        </>
    }
}

pub fn threads(launch: Launch) -> Html {
    let caption = format!(
        "Each of these {} threads shows its value of i, and will write only a[i].",
        launch.elements()
    );
    picture(launch, caption, None, &|i| ("thread", Some(i)))
}

pub fn blocks(launch: Launch) -> Html {
    let ((block, thread), threads) = (EXAMPLE, launch.threads);
    let chosen = block * threads + thread;
    let caption = format!(
        "Each block numbers its threads from 0. Thread {thread} of block {block} has i = {block} × {threads} + {thread} = {chosen}."
    );
    let cell = |i| {
        (
            if i == chosen {
                "thread chosen"
            } else {
                "thread"
            },
            Some(i % threads),
        )
    };
    picture(launch, caption, Some(&|_| String::new()), &cell)
}

pub fn filling(launch: Launch, blocks: &[Whereabouts]) -> Html {
    let has_written = |it: &&Whereabouts| matches!(it, Whereabouts::Finished | Whereabouts::Done);
    let done = blocks.iter().filter(has_written).count();
    let caption = format!(
        "{} of the array's {} elements are filled in.",
        done * launch.threads,
        launch.elements()
    );
    let note = |block: usize| match blocks[block] {
        Whereabouts::Waiting => "waits".to_owned(),
        Whereabouts::OnSm(sm) => format!("on SM {sm}"),
        Whereabouts::Finished => "finished".to_owned(),
        Whereabouts::Done => "done".to_owned(),
    };
    let cell = |i: usize| match blocks[i / launch.threads] {
        Whereabouts::Waiting => ("", None),
        Whereabouts::OnSm(_) => ("thread", None),
        Whereabouts::Finished | Whereabouts::Done => written(i),
    };
    picture(launch, caption, Some(&note), &cell)
}

/// With a note for each block, the rows are set apart and named.
fn picture(
    launch: Launch,
    caption: String,
    note: Option<&dyn Fn(usize) -> String>,
    cell: &dyn Fn(usize) -> Cell,
) -> Html {
    let element = |i| {
        let (class, number) = cell(i);
        html!(<span {class}>{number.map(|it| it.to_string())}</span>)
    };
    let row = |block: usize| {
        html! {
            <div class="array-row">
                if let Some(note) = note { <p><strong>{format!("Block {block} ")}</strong>{note(block)}</p> }
                <div class="elements" aria-hidden="true">{for (block * launch.threads..(block + 1) * launch.threads).map(element)}</div>
            </div>
        }
    };
    html! {
        <figure class={classes!("card", "array", note.map(|_| "in-blocks"))}>
            <figcaption>{caption}</figcaption>
            {for (0..launch.blocks).map(row)}
        </figure>
    }
}
