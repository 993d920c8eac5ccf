//! A launch's arrays as pictures, with a sentence about the cell that the user picks.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use blockwave_replay::{Array, Memory, Replay, words};
use blockwave_scene::data::{self, Mark, Progress, RAMP, View, When, Window};
use blockwave_scene::{Ink, Tone};
use blockwave_sim::BlockId;
use blockwave_sim::text::count;
use blockwave_state::{Run, Shared};
use yew::prelude::*;

use super::zoom::{Aim, Zoom};
use crate::run::Clock;
use crate::ui::{
    Canvas, Entry, Field, Gesture, Icon, Picture, Pointer, parse, sentence, sets, swatch_of,
};

/// An array's position in the replay, and a cell of it.
type Cell = (usize, u64);

#[derive(Clone, PartialEq)]
pub enum Time {
    /// After a step of the watched block.
    Step(usize),
    /// As the launch plays.
    Playing(Run, Clock),
}

#[derive(Properties, PartialEq)]
pub struct ArraysProps {
    pub zoom: Zoom,
    pub replay: Shared<Replay>,
    pub time: Time,
    #[prop_or_default]
    pub first_selected: Option<Cell>,
}

/// What the user has set for one array.
#[derive(Clone, Copy, Default, PartialEq)]
struct Look {
    width: Option<u64>,
    zoom: Option<u32>,
}

#[derive(Clone)]
struct Board {
    replay: Shared<Replay>,
    time: Time,
    shows_values: bool,
    selected: UseStateHandle<Option<Cell>>,
    inputs: Rc<BTreeSet<Cell>>,
    looks: UseStateHandle<BTreeMap<usize, Look>>,
}

#[component]
pub fn Arrays(props: &ArraysProps) -> Html {
    let (shows_values, selected) = (
        use_state_eq(|| false),
        use_state_eq(|| props.first_selected),
    );
    let step = match props.time {
        Time::Step(step) => Some(step),
        Time::Playing(..) => None,
    };
    let inputs = use_memo(
        (props.replay.clone(), *selected, step),
        |(replay, selected, step)| {
            let write = (selected.zip(*step))
                .and_then(|((array, cell), step)| replay.arrays[array].write_by(cell, step));
            write
                .map(|write| replay.sources.cells(write.source))
                .unwrap_or_default()
        },
    );
    let board = Board {
        replay: props.replay.clone(),
        time: props.time.clone(),
        shows_values: *shows_values,
        selected,
        inputs,
        looks: use_state_eq(BTreeMap::new),
    };
    // Each block has its own shared memory, so a launch has none to show.
    let is_shown =
        |&array: &usize| step.is_some() || props.replay.arrays[array].memory != Memory::Shared;
    let mode = |name: &str, is_values: bool| html!(<button type="button" aria-pressed={(*shows_values == is_values).to_string()} onclick={sets(&shows_values, is_values)}>{name}</button>);
    html! {
        <section class="card arrays" aria-label="Data">
            <header>
                <div class="tabs" role="group" aria-label="Colours">{mode("Who used it", false)}{mode("Values", true)}</div>
                {board.legend()}
            </header>
            <div class="array-list">{for (0..props.replay.arrays.len()).filter(is_shown).map(|array| board.figure(array))}</div>
            <p class="cell-story" aria-live="polite">{board.story(&props.zoom, step)}</p>
        </section>
    }
}

impl Board {
    fn look(&self, array: usize) -> Look {
        self.looks.get(&array).copied().unwrap_or_default()
    }

    fn set_look(&self, array: usize, look: Look) {
        let mut looks = (*self.looks).clone();
        looks.insert(array, look);
        self.looks.set(looks);
    }

    fn width(&self, array: usize) -> Option<u64> {
        self.look(array).width.or(self.replay.arrays[array].width)
    }

    fn legend(&self) -> Html {
        let key = |ink: Ink, name: &str| html!(<li>{swatch_of(ink)}{name}</li>);
        let marks = [
            (Mark::ReadNow, "Read now"),
            (Mark::WrittenNow, "Written now"),
            (Mark::ReadByBlock, "Read by this block"),
            (Mark::WrittenByBlock, "Written by it"),
            (Mark::ByEarlierBlock, "Earlier blocks"),
        ];
        let keys = match self.time {
            _ if self.shows_values => {
                html!(<li>{"Lowest "}{for RAMP.map(swatch_of)}{" highest"}</li>)
            }
            Time::Step(_) => html! {
                <>
                    {for marks.map(|(mark, name)| key(mark.ink(), name))}
                    if !self.inputs.is_empty() { {key(Mark::Input.ink(), "Inputs of the cell")} }
                </>
            },
            Time::Playing(..) => html! {
                <>
                    for (tone, name) in [(Tone::Pale, "Blocks that are running"), (Tone::Middle, "Blocks that have ended")] {
                        <li>{for (0..3).map(|hue| swatch_of(Ink::series(hue, tone)))}{name}</li>
                    }
                </>
            },
        };
        html!(<ul class="legend">{keys}</ul>)
    }

    /// A block's picture follows the cell that the user has picked, or else the warp.
    fn centre(&self, number: usize, array: &Array) -> u64 {
        let picked = self.selected.filter(|it| it.0 == number);
        let input = || {
            self.inputs
                .range((number, 0)..(number + 1, 0))
                .next()
                .copied()
        };
        let lately = || {
            let Time::Step(step) = self.time else {
                return None;
            };
            let accesses = self.replay.steps[..=step]
                .iter()
                .rev()
                .flat_map(|it| &it.accesses);
            let last = accesses
                .take(LOOK_BACK)
                .find(|access| access.array == number);
            last.map(|access| array.layout.cell_at(access.start))
                .or(array.own.keys().next().copied())
        };
        /// How many accesses are searched.
        const LOOK_BACK: usize = 2000;
        (picked.or_else(input).map(|it| it.1))
            .or_else(lately)
            .unwrap_or(0)
    }

    fn figure(&self, number: usize) -> Html {
        let (array, look, width) = (
            &self.replay.arrays[number],
            self.look(number),
            self.width(number),
        );
        let [near, closest] = Window::zooms(array, width);
        let first_zoom = if matches!(self.time, Time::Step(_)) {
            near
        } else {
            0
        };
        let zoom = look.zoom.unwrap_or(first_zoom).min(closest);
        let window = Window::new(array, width, zoom, self.centre(number, array));
        let zooms_to = |zoom: u32| {
            let board = self.clone();
            Callback::from(move |_| {
                board.set_look(
                    number,
                    Look {
                        zoom: Some(zoom.min(closest)),
                        ..look
                    },
                )
            })
        };
        let set_width = {
            let (board, length) = (self.clone(), array.length.max(1));
            move |entry: Entry| {
                let width = parse::optional(&entry.text, |text| parse::whole(text, 1..=length))?;
                board.set_look(number, Look { width, ..look });
                Ok(())
            }
        };
        let (name, size) = (&array.name, words::size(array, width));
        html! {
            <figure>
                <figcaption title={size.clone()}><code>{name}</code>{" "}{array.alias.as_ref().map(|alias| format!("({alias}) "))}{&size}</figcaption>
                {self.canvas(number, window, format!("{size}. {} The arrow keys pick a cell.", part(array, window, width)))}
                <div class="array-tools">
                    <Field label="Width" value={look.width.map(|it| it.to_string()).unwrap_or_default()} placeholder={window.columns.to_string()} set={set_width} />
                    {Icon::Minus.button(format!("Zoom out of {name}"), zooms_to(zoom.saturating_sub(1)))}
                    {Icon::Plus.button(format!("Zoom into {name}"), zooms_to(zoom + 1))}
                </div>
                <span class="hint">{part(array, window, width)}</span>
            </figure>
        }
    }

    fn canvas(&self, number: usize, window: Window, description: String) -> Html {
        let array = &self.replay.arrays[number];
        let (selected, length) = (self.selected.clone(), array.length);
        let own = selected.filter(|it| it.0 == number).map(|it| it.1);
        let on_pointer = {
            let selected = selected.clone();
            move |pointer: Pointer| {
                if pointer.gesture == Gesture::Click {
                    let cell = window
                        .cell_at(pointer.size, pointer.at)
                        .filter(|&cell| cell < length);
                    selected.set(
                        cell.filter(|&cell| Some(cell) != own)
                            .map(|cell| (number, cell)),
                    );
                }
            }
        };
        let on_key = move |event: KeyboardEvent| {
            let by = match event.key().as_str() {
                "ArrowLeft" => -1,
                "ArrowRight" => 1,
                "ArrowUp" => -(window.columns as i64),
                "ArrowDown" => window.columns as i64,
                "Escape" => return selected.set(None),
                _ => return,
            };
            event.prevent_default();
            let first = window.first[1] * window.columns + window.first[0];
            let moved = own.map_or(Some(first), |cell| cell.checked_add_signed(by));
            selected.set(
                moved
                    .filter(|&cell| cell < length)
                    .or(own)
                    .map(|cell| (number, cell)),
            );
        };
        let playhead = match &self.time {
            Time::Playing(_, clock) => Some(clock.playhead()),
            Time::Step(_) => None,
        };
        let moving = self.clone().picture(number, window, own);
        html!(<Canvas name={format!("Array {}", array.name)} {description} {moving} {playhead} {on_pointer} on_key={Callback::from(on_key)} />)
    }

    fn picture(self, array: usize, window: Window, selected: Option<u64>) -> Picture {
        Picture::new(move |size| {
            let progress = |index: u64| match &self.time {
                Time::Playing(run, clock) => match run.block(BlockId { kernel: 0, index }) {
                    Some(block) if block.finished && block.end_ps <= clock.time_ps() => {
                        Progress::Done
                    }
                    Some(block) if block.start_ps <= clock.time_ps() => Progress::Running,
                    _ => Progress::Waiting,
                },
                Time::Step(_) => Progress::Waiting,
            };
            let view = View {
                replay: &self.replay,
                array,
                window,
                when: match self.time {
                    Time::Step(step) => When::Step(step),
                    Time::Playing(..) => When::Launch(&progress),
                },
                shows_values: self.shows_values,
                selected,
                inputs: &self.inputs,
            };
            data::draw(&view, size)
        })
    }

    fn story(&self, zoom: &Zoom, step: Option<usize>) -> Html {
        let Some((number, cell)) = *self.selected else {
            let hint = match self.replay.arrays.len() {
                0 => "This launch uses no array in global or shared memory.",
                _ => "Select a cell to see who wrote it.",
            };
            return html!(<span class="hint">{hint}</span>);
        };
        let array = &self.replay.arrays[number];
        let is_shown = step.is_some_and(|step| array.write_by(cell, step).is_some());
        let opening = array.cells.writer(cell).filter(|_| !is_shown);
        html! {
            <>
                {sentence(&words::cell(&self.replay, (number, cell), self.width(number), step), None)}{" "}
                if let Some(writer) = opening {
                    <button type="button" class="link" onclick={zoom.opens(writer.block, Aim::Cell(array.object, cell))}>{"Show that moment and its inputs"}</button>
                }
            </>
        }
    }
}

/// Which part of the array is shown.
fn part(array: &Array, window: Window, width: Option<u64>) -> String {
    let Window {
        columns,
        first,
        shown,
    } = window;
    let stretch = |axis: usize| {
        format!(
            "{}–{}",
            count(first[axis]),
            count(first[axis] + shown[axis] - 1)
        )
    };
    match width {
        None if shown[0] * shown[1] >= array.length => {
            format!("Folded into rows of {}.", count(columns))
        }
        _ if shown[0] * shown[1] >= array.length => String::new(),
        _ => format!("Rows {}, columns {}.", stretch(1), stretch(0)),
    }
}
