//! What was typed and printed, with each reply explained, and the line to type the next on.

use std::rc::Rc;

use blockwave_sim::console::Reply;
use web_sys::{Element, HtmlTextAreaElement};
use yew::prelude::*;

use super::Session;
use super::suggestions::{RUN_CLIENT, SET_DEFAULT, START_DAEMON};
use crate::ui::sentence;

#[derive(Properties, PartialEq)]
pub(super) struct TerminalProps {
    pub session: Rc<Session>,
    /// One line, or several that were pasted.
    pub on_enter: Callback<String>,
    pub on_restart: Callback<MouseEvent>,
    pub is_full: bool,
}

#[component]
pub(super) fn Terminal(props: &TerminalProps) -> Html {
    let (log, input) = (use_node_ref(), use_node_ref());
    let exchanges = &props.session.exchanges;
    use_effect_with(exchanges.len(), {
        let log = log.clone();
        move |_| {
            drop(
                log.cast::<Element>()
                    .inspect(|log| log.set_scroll_top(log.scroll_height())),
            )
        }
    });
    let lines_back = use_mut_ref(|| 0usize);
    let submit = {
        let (input, on_enter, lines_back) =
            (input.clone(), props.on_enter.clone(), lines_back.clone());
        Callback::from(move |()| {
            if let Some(input) = input.cast::<HtmlTextAreaElement>() {
                on_enter.emit(input.value());
                input.set_value("");
                lines_back.replace(0);
            }
        })
    };
    let onkeydown = {
        let (submit, session) = (submit.clone(), props.session.clone());
        move |event: KeyboardEvent| {
            let before = *lines_back.borrow();
            let back = match event.key().as_str() {
                "Enter" => {
                    event.prevent_default();
                    return submit.emit(());
                }
                "ArrowUp" => session.exchanges.len().min(before + 1),
                "ArrowDown" if before > 0 => before - 1,
                _ => return,
            };
            event.prevent_default();
            lines_back.replace(back);
            let earlier = back
                .checked_sub(1)
                .and_then(|n| session.exchanges.iter().nth_back(n));
            let input: HtmlTextAreaElement = event.target_unchecked_into();
            input.set_value(earlier.map_or("", |(line, _)| line));
        }
    };
    let replay_mistake = props.on_enter.reform({
        let log = log.clone();
        move |_| {
            // The button is about to go.
            log.cast::<web_sys::HtmlElement>().map(|log| log.focus());
            [START_DAEMON, RUN_CLIENT, SET_DEFAULT, RUN_CLIENT].join("\n")
        }
    });
    html! {
        <div class="terminal">
            <div ref={log} role="log" aria-label="Console output" tabindex="0">
                if exchanges.is_empty() {
                    <p>{"The Multi-Process Service (MPS) lets several programs, its clients, use one GPU side by side. It can limit each to some of the SMs (streaming multiprocessors). It runs on Linux, and not on Windows. Type its real commands below, or click one."}</p>
                    <button type="button" class="link" onclick={replay_mistake}>{"Show me: “I set 25%, so why do I still see every SM?”"}</button>
                }
                for (line, reply) in exchanges { {exchange(line, reply)} }
                if props.is_full { <p class="problem">{"This console is full. Start again to go on."}</p> }
            </div>
            <div class="prompt">
                <textarea ref={input} rows="1" aria-label="Command" placeholder="Type a command" {onkeydown}
                    autocapitalize="off" autocomplete="off" spellcheck="false" />
                <button type="button" onclick={submit.reform(|_| ())}>{"Run"}</button>
                <button type="button" onclick={&props.on_restart}>{"Start again"}</button>
            </div>
        </div>
    }
}

fn exchange(line: &str, reply: &Reply) -> Html {
    html! {
        <div class="exchange">
            <kbd>{line}</kbd>
            for printed in &reply.lines { <samp>{printed}</samp> }
            if !reply.explanation.0.is_empty() {
                <p>
                    {sentence(&reply.explanation, None)}
                    if let Some(grade) = reply.grade { <span class="hint">{format!(" ({grade})")}</span> }
                </p>
            }
        </div>
    }
}
