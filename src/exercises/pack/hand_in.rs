//! Saving an answer file, and carrying on from one.

use std::rc::Rc;

use blockwave_course::answers::AnswerFile;
use blockwave_course::pack::Pack;
use yew::prelude::*;

use super::{tasks, work_of};
use crate::exercises::remember;
use crate::progress::{self, use_progress};
use crate::ui::files::{self, FileButton, Opened};
use crate::ui::{Entry, Field, section};

#[derive(Properties, PartialEq)]
pub struct HandInProps {
    pub pack: Rc<Pack>,
    pub student: String,
    pub answers: Vec<Vec<String>>,
    pub on_student: Callback<String>,
}

#[component]
pub fn HandIn(props: &HandInProps) -> Html {
    let (progress, pack) = (use_progress(), &props.pack);
    let [name_field, saved_field] =
        ["name", "saved"].map(|name| format!("{}/{name}", work_of(pack, &props.student)));
    let mut file = AnswerFile::new(pack, &props.student, props.answers.clone());
    file.name = progress.typed(&name_field).to_owned();
    let state = match progress.typed(&saved_field) {
        "" => "No answer file is saved yet.".to_owned(),
        saved if saved == contents(&file) => {
            let next = match crate::ui::blocked::is_framed() {
                true => "Check that the file arrived, and hand it in.",
                false => "Saved. Hand in that file.",
            };
            format!("{next} {}", loose_ends(pack, &file))
        }
        _ => "Your answers have changed since you saved. Save again before you hand in.".to_owned(),
    };
    let name = file.name.clone();
    let set_name = move |entry: Entry| {
        remember(&name_field, &entry.text);
        Ok(())
    };
    // The id comes first, since a long title is cut short.
    let file_name = files::name(&format!("{} {}", props.student, pack.title), "answers.json");
    let save = move |_| {
        let mut file = file.clone();
        file.saved = js_sys::Date::new_0().to_iso_string().into();
        files::save(&file_name, "application/json", file.to_json().as_bytes());
        remember(&saved_field, &contents(&file));
    };
    let body = html! {
        <>
            <p>
                {"Student id "}<strong>{&props.student}</strong>{" "}
                <button type="button" class="link" onclick={props.on_student.reform(|_| String::new())}>{"Change id"}</button>
            </p>
            <Field label="Your name (optional)" value={name} set={set_name} is_text=true />
            <button type="button" class="primary" onclick={save}>{"Save answer file"}</button>
            <p class="hint" aria-live="polite">{state}</p>
            <Resume pack={pack.clone()} on_student={props.on_student.clone()} />
        </>
    };
    section("Hand in", body)
}

#[derive(Properties, PartialEq)]
pub struct ResumeProps {
    pub pack: Rc<Pack>,
    pub on_student: Callback<String>,
}

#[component]
pub fn Resume(props: &ResumeProps) -> Html {
    let problem = use_state_eq(|| None::<String>);
    let on_open = {
        let (pack, problem) = (props.pack.clone(), problem.clone());
        let on_student = props.on_student.clone();
        move |files: Vec<Opened>| {
            problem.set(
                resume(&pack, &files)
                    .map(|student| on_student.emit(student))
                    .err(),
            );
        }
    };
    html! {
        <div class="actions resume">
            <FileButton label="Carry on from an answer file" {on_open} />
            if let Some(message) = &*problem { <p class="problem" role="alert">{message}</p> }
        </div>
    }
}

/// Gives the id that the file has.
fn resume(pack: &Pack, opened: &[Opened]) -> Result<String, String> {
    let file = files::read_one(opened, "answer", |bytes| AnswerFile::read(bytes, pack))?;
    let mut fields = vec![(
        format!("{}/name", work_of(pack, &file.student)),
        file.name.clone(),
    )];
    for (task, texts) in tasks(pack, &file.student).iter().zip(file.answers) {
        fields.extend(
            (texts.into_iter().enumerate()).map(|(part, text)| (task.slot.field(part), text)),
        );
    }
    // A blank in the file doesn't wipe an answer given since.
    fields.retain(|(_, text)| !text.is_empty());
    let message = format!(
        "{} replaced some answers that you had typed here.",
        opened[0].name
    );
    progress::replace(&message, |progress| {
        for (field, text) in &fields {
            progress::type_in(progress, field, text);
        }
    });
    Ok(file.student)
}

/// What the student chose, to tell whether the saved file is up to date.
fn contents(file: &AnswerFile) -> String {
    format!("{}\n{}", file.name, file.answers.concat().join("\n"))
}

fn loose_ends(pack: &Pack, file: &AnswerFile) -> String {
    let variant = pack.variant_as_spelled(&file.student);
    let open = variant
        .iter()
        .zip(&file.answers)
        .zip(1..)
        .filter(|((assigned, texts), _)| {
            let mut parts = assigned.problem.parts.iter().zip(*texts);
            parts.any(|(part, text)| part.echo(text).is_err())
        });
    let numbers: Vec<String> = open
        .map(|(_, number): (_, u32)| number.to_string())
        .collect();
    match numbers[..] {
        [] => String::new(),
        _ => format!(
            "It has blank or unclear answers in: {}.",
            numbers.join(", ")
        ),
    }
}
