//! The Real hardware tab: a recording from a real GPU, played beside its simulation.

mod chooser;
mod differences;
mod own;
mod pair;
mod report;
mod showcase;

use blockwave_state::{Action, Shared};
use yew::prelude::*;

use self::chooser::Chooser;
pub use self::own::{OwnRecordings, kept as kept_recordings};
use self::pair::Pair;
use crate::route::use_route;
use crate::ui::files::{self, FileButton, Opened};
use crate::ui::{Menu, Notice, PictureExports, sets};

const NOT_KEPT: &str =
    "This browser can't keep these files, so you will have to open them again after a reload.";

#[derive(Properties, PartialEq)]
pub struct HardwareTabProps {
    /// The id of a shipped recording, or of one of `own`.
    pub recording: Option<String>,
    pub own: UseStateHandle<OwnRecordings>,
}

#[component]
pub fn HardwareTab(HardwareTabProps { recording, own }: &HardwareTabProps) -> Html {
    let route = use_route();
    let wanted = recording.as_deref().unwrap_or(showcase::first().id);
    let exhibit = showcase::find(wanted).unwrap_or(showcase::first());
    let shipped = use_memo(exhibit.id, |id| showcase::unpack(id).map(Shared::from));
    let wanted_own = own.iter().find(|recording| own::id(recording) == wanted);
    // A message is about the recording that was wanted when it arose.
    let problem = use_state_eq(|| (None::<String>, None::<String>));
    let on_open = {
        let (route, own, problem, shown) = (
            route.clone(),
            own.clone(),
            problem.setter(),
            wanted.to_owned(),
        );
        Callback::from(move |files: Vec<Opened>| {
            let mut all = (*own).clone();
            match own::open(&mut all, files.clone()) {
                Ok(id) => {
                    problem.set((
                        Some(id.clone()),
                        (!own::keep(&files)).then(|| NOT_KEPT.to_owned()),
                    ));
                    own.set(all);
                    route.act(Action::ShowRecording(id));
                }
                Err(cause) => problem.set((Some(shown.clone()), Some(cause))),
            }
        })
    };
    let (ondragover, ondrop) = files::drop_handlers(&on_open);

    let (id, shown, title, caption) = match wanted_own {
        Some(own) => (
            wanted,
            Ok(own.clone()),
            AttrValue::from(own.name.clone()),
            "",
        ),
        None => (
            exhibit.id,
            (*shipped).clone(),
            exhibit.title.into(),
            exhibit.caption,
        ),
    };
    let message = match &*problem {
        (Some(about), message) if about == wanted => message.clone(),
        _ => (id != wanted).then(|| missing(wanted)),
    };
    let notice = html! {
        if let Some(message) = message { <Notice on_dismiss={sets(&problem, (Some(wanted.to_owned()), None))}>{message}</Notice> }
    };
    html! {
        <div class="contents" {ondragover} {ondrop}>
            <section class="toolbar" aria-label="Recording">
                <FileButton label="Open recordings" multiple=true {on_open} />
                <Menu label="Export"><PictureExports /></Menu>
            </section>
            <main class="playground hardware">
                <Chooser own={(**own).clone()} shown={id.to_owned()} on_pick={route.acts(Action::ShowRecording)} />
                {match shown {
                    Ok(recording) => html!(<Pair key={id} {recording} {title} {caption} {notice} />),
                    Err(error) => html!(<Notice>{error.to_string()}</Notice>),
                }}
            </main>
        </div>
    }
}

fn missing(id: &str) -> String {
    match id.strip_prefix(own::ID_PREFIX) {
        Some(name) => format!(
            "“{name}” came from a file, which a link can't hold. Choose Open recordings to open that file."
        ),
        None => format!("There is no recording called “{id}”."),
    }
}
