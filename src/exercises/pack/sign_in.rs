//! Asks for the id that picks a student's variant.

use std::rc::Rc;

use blockwave_course::pack::{Pack, composed, student_key};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::hand_in::Resume;
use super::work_of;
use crate::exercises::on_enter;
use crate::progress::use_progress;

#[derive(Properties, PartialEq)]
pub struct SignInProps {
    pub pack: Rc<Pack>,
    pub on_student: Callback<String>,
}

#[component]
pub fn SignIn(props: &SignInProps) -> Html {
    let input = use_node_ref();
    let is_missing = use_state_eq(|| false);
    let progress = use_progress();
    let start = {
        let (pack, on_student) = (props.pack.clone(), props.on_student.clone());
        let (input, is_missing) = (input.clone(), is_missing.clone());
        Callback::from(move |()| {
            let typed = input.cast::<HtmlInputElement>().map(|input| input.value());
            let id = typed.as_deref().unwrap_or_default().trim();
            // Work that was begun under decomposed accents goes with problems of its own.
            let work = work_of(&pack, id) + "/";
            match progress.texts().any(|(field, _)| field.starts_with(&work)) {
                _ if student_key(id).is_empty() => is_missing.set(true),
                true => on_student.emit(id.to_owned()),
                false => on_student.emit(composed(id)),
            }
        })
    };
    let purpose = if props.pack.varies() {
        "Your id decides which numbers your problems have, so type it as your teacher has it."
    } else {
        "Your id goes into your answer file, so type it as your teacher has it."
    };
    html! {
        <form class="card exercise" onkeydown={on_enter(&start)}>
            <h2>{"Who are you?"}</h2>
            <p>{purpose}{" Capitals and spaces don't matter. Nothing is sent anywhere."}</p>
            <div class="actions">
                <label>{"Student id "}<input ref={input} type="text" maxlength="100" autocomplete="off" spellcheck="false" /></label>
                <button type="button" class="primary" onclick={start.reform(|_| ())}>{"Start"}</button>
            </div>
            if *is_missing { <p class="problem" role="alert">{"Enter your student id."}</p> }
            <Resume pack={props.pack.clone()} on_student={props.on_student.clone()} />
        </form>
    }
}
