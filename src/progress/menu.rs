//! The toolbar's button for moving progress between browsers.

use blockwave_course::progress::Progress;
use yew::prelude::*;

use super::{clear, replace, use_progress};
use crate::ui::files::{self, FileButton, Opened};
use crate::ui::{Dialog, sets};

#[derive(Clone, PartialEq)]
enum State {
    Closed,
    Open,
    AskingToClear,
    Done(Result<String, String>),
}

#[component]
pub fn ProgressMenu() -> Html {
    let store = use_progress();
    let state = use_state(|| State::Closed);
    let export = move |_| {
        let json = store.to_json();
        files::save(
            "blockwave-progress.json",
            "application/json",
            json.as_bytes(),
        );
    };
    let on_open = {
        let state = state.clone();
        move |files: Vec<Opened>| {
            files.iter().for_each(|file| {
                state.set(import(file).unwrap_or_else(|cause| State::Done(Err(cause))))
            })
        }
    };
    let on_clear = {
        let state = state.clone();
        move |_| {
            clear();
            state.set(State::Done(Ok("Your progress is cleared.".to_owned())));
        }
    };
    html! {
        <>
            <button type="button" onclick={sets(&state, State::Open)}>{"Progress"}</button>
            <Dialog title="Your progress" class="progress-dialog" is_open={*state != State::Closed} on_close={sets(&state, State::Closed)}>
                <p>{"Completed lessons, solved problems and your answers to packs are kept in this browser and sent nowhere. \
                     Export them to carry on elsewhere. Importing adds to what is here. Where both have an answer, the later one counts."}</p>
                <div class="actions">
                    <button type="button" onclick={export}>{"Export"}</button>
                    <FileButton label="Import" {on_open} />
                    <button type="button" onclick={sets(&state, State::AskingToClear)}>{"Clear…"}</button>
                </div>
                <div aria-live="polite">
                    {match &*state {
                        State::AskingToClear => html! {
                            <div class="actions">
                                <p>{"This removes all of it, with any answers or draft pack that you haven't saved to a file."}</p>
                                <button type="button" onclick={on_clear}>{"Clear everything"}</button>
                            </div>
                        },
                        State::Done(Ok(message)) => html!(<p>{message}</p>),
                        State::Done(Err(message)) => html!(<p class="problem">{message}</p>),
                        State::Closed | State::Open => html!(),
                    }}
                </div>
            </Dialog>
        </>
    }
}

fn import(file: &Opened) -> Result<State, String> {
    let imported = (file.bytes.clone())
        .and_then(|bytes| Progress::read(&bytes).map_err(|error| error.to_string()))
        .map_err(|cause| format!("{} can't be imported. {cause}", file.name))?;
    let added = format!("{} is added to your progress.", file.name);
    let message = format!("{added} Its newer answers or draft replaced some of yours.");
    Ok(
        match replace(&message, |progress| progress.import(imported)) {
            // The offer to undo is behind the dialog.
            true => State::Closed,
            false => State::Done(Ok(added)),
        },
    )
}
