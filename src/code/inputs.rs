//! What the program is given: arguments, standard input and further files.

use blockwave_formats::FormatError;
use blockwave_formats::project::{File, Project};
use blockwave_sim::text::{bytes, plural};
use web_sys::{HtmlInputElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::draft::{self, Draft};
use crate::ui::files::{FileButton, Opened};
use crate::ui::{Dialog, sets};

type Opening = fn(&Project, &[(&str, &[u8])]) -> Result<Project, FormatError>;

#[derive(Properties, PartialEq)]
pub struct InputsProps {
    pub draft: Draft,
    pub on_run: Callback<()>,
}

#[component]
pub fn Inputs(props: &InputsProps) -> Html {
    let (draft, project) = (&props.draft, draft::project());
    let is_open = use_state_eq(|| false);
    let set_arguments = {
        let draft = draft.clone();
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            draft.edit(|project| project.arguments = text);
        }
    };
    let set_stdin = {
        let draft = draft.clone();
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlTextAreaElement>().value();
            draft.edit(|project| project.stdin = text);
        }
    };
    let onsubmit = (props.on_run).reform(|event: SubmitEvent| event.prevent_default());
    let given = [
        (!project.stdin.is_empty()).then(|| "input".to_owned()),
        (!project.files.is_empty()).then(|| plural(project.files.len() as u64, "file")),
    ];
    let given = given.into_iter().flatten().collect::<Vec<_>>().join(", ");
    html! {
        <>
            <form class="arguments" {onsubmit}>
                <input type="text" aria-label="Arguments" placeholder="Arguments" value={project.arguments.clone()} oninput={set_arguments}
                    autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="go" />
            </form>
            <button type="button" onclick={sets(&is_open, true)}>
                {"Input and files"}if !given.is_empty() { <span class="hint">{format!("({given})")}</span> }
            </button>
            <Dialog title="Input and files" class="program-inputs" is_open={*is_open} on_close={sets(&is_open, false)}>
                <label>
                    <strong>{"Standard input"}</strong>
                    <textarea rows="5" spellcheck="false" autocapitalize="off" value={project.stdin.clone()} oninput={set_stdin} />
                </label>
                <p class="hint">{"The program reads this text with scanf or cin. Type all of it before you press Run."}</p>
                <Files draft={draft.clone()} on_edit={sets(&is_open, false)} />
            </Dialog>
        </>
    }
}

#[derive(Properties, PartialEq)]
struct FilesProps {
    draft: Draft,
    /// A file has been put into the editor.
    on_edit: Callback<()>,
}

#[component]
fn Files(props: &FilesProps) -> Html {
    let (draft, name) = (&props.draft, use_node_ref());
    let problem = use_state_eq(|| None::<String>);
    let on_open = {
        let (draft, problem) = (draft.clone(), problem.clone());
        move |files: Vec<Opened>| {
            let opened = after_opening(&draft::project(), &files, Project::with_files);
            problem.set(opened.map(|project| draft.open(project)).err());
        }
    };
    let onsubmit = {
        let (draft, problem, name) = (draft.clone(), problem.clone(), name.clone());
        let on_edit = props.on_edit.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            let Some(input) = name.cast::<HtmlInputElement>() else {
                return;
            };
            let (name, mut added) = (input.value(), Ok(()));
            draft.edit(|project| added = project.add_empty_file(name.trim()));
            if added.is_ok() {
                input.set_value("");
                draft.show_file(name.trim());
                on_edit.emit(());
            }
            problem.set(added.err().map(|error| error.to_string()));
        }
    };
    html! {
        <section aria-label="Further files">
            <h3>{"Further files"}</h3>
            <p class="hint">{"The program can include these files, or read them with fopen or ifstream. It sees no other files."}</p>
            <ul>{for draft.project.files.iter().map(|file| row(draft, file))}</ul>
            <form class="actions" {onsubmit}>
                <FileButton label="Add files" multiple=true on_open={on_open} />
                <input type="text" ref={name} aria-label="Name of a new file" placeholder="helper.h" autocomplete="off" autocapitalize="off" spellcheck="false" />
                <button type="submit">{"Make a new file"}</button>
            </form>
            if let Some(problem) = &*problem { <p class="problem" role="alert">{problem}</p> }
        </section>
    }
}

fn row(draft: &Draft, file: &File) -> Html {
    let (draft, name) = (draft.clone(), file.name.clone());
    let onclick = move |_| {
        let mut project = (*draft::project()).clone();
        project.files.retain(|file| file.name != name);
        draft.open(project);
    };
    html! {
        <li>
            <code>{&file.name}</code>
            <span class="hint">{bytes(file.contents.bytes().len() as u64)}</span>
            <button type="button" class="link" aria-label={format!("Remove {}", file.name)} {onclick}>{"Remove"}</button>
        </li>
    }
}

pub fn after_opening(
    project: &Project,
    files: &[Opened],
    open: Opening,
) -> Result<Project, String> {
    let mut read = Vec::new();
    for Opened { name, bytes } in files {
        let bytes = (bytes.as_deref()).map_err(|why| format!("{name} can't be opened. {why}"))?;
        read.push((name.as_str(), bytes));
    }
    open(project, &read).map_err(|error| error.to_string())
}
