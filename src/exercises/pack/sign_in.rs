//! Asks for the id that picks a student's variant.

use std::rc::Rc;

use blockwave_course::pack::{Pack, student_key};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::field;
use super::hand_in::Resume;
use crate::exercises::remember;

#[derive(Properties, PartialEq)]
pub struct SignInProps {
    pub pack: Rc<Pack>,
}

#[component]
pub fn SignIn(props: &SignInProps) -> Html {
    let input = use_node_ref();
    let is_missing = use_state_eq(|| false);
    let onsubmit = {
        let (pack, input, is_missing) = (props.pack.clone(), input.clone(), is_missing.clone());
        move |event: SubmitEvent| {
            event.prevent_default();
            let id = input
                .cast::<HtmlInputElement>()
                .map(|input| input.value())
                .unwrap_or_default();
            if student_key(&id).is_empty() {
                is_missing.set(true);
            } else {
                remember(&[(field(&pack, "student"), id.trim().to_owned())]);
            }
        }
    };
    let purpose = if props.pack.varies() {
        "Your id picks your own figures, so type it as your teacher has it."
    } else {
        "Your id goes into your answer file, so type it as your teacher has it."
    };
    html! {
        <form class="card exercise" {onsubmit}>
            <h2>{"Who are you?"}</h2>
            <p>{purpose}{" Capitals and spaces don't matter. Nothing is sent anywhere."}</p>
            <div class="actions">
                <label>{"Student id "}<input ref={input} type="text" maxlength="100" autocomplete="off" spellcheck="false" /></label>
                <button type="submit" class="primary">{"Start"}</button>
            </div>
            if *is_missing { <p class="problem" role="alert">{"Enter your student id."}</p> }
            <Resume pack={props.pack.clone()} />
        </form>
    }
}
