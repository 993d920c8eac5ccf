//! The Real hardware tab: a recording from a real GPU, played beside its simulation, or a profiler's trace.

mod chooser;
mod differences;
mod own;
mod pair;
mod report;
mod showcase;
mod trace_view;
mod traces;

use blockwave_formats::limits::TRACE_BYTES;
use blockwave_formats::profiled;
use blockwave_state::{Action, Shared};
use yew::prelude::*;

use self::chooser::Chooser;
pub use self::own::{OwnRecordings, kept as kept_recordings};
use self::pair::Pair;
use self::traces::Trace;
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
    let redraw = use_force_update();
    let opener = |is_surely_a_trace: bool| {
        let (route, on_open, redraw) = (route.clone(), on_open.clone(), redraw.clone());
        Callback::from(move |mut files: Vec<Opened>| match &mut files[..] {
            [
                Opened {
                    name,
                    bytes: Ok(bytes),
                },
            ] if is_surely_a_trace || profiled::is_trace(bytes) => {
                route.act(Action::ShowRecording(traces::open(
                    name.clone(),
                    std::mem::take(bytes),
                )));
                redraw.force_update();
            }
            _ => on_open.emit(files),
        })
    };
    let (ondragover, ondrop) = files::drop_handlers_up_to(TRACE_BYTES, &opener(false));
    let example = use_memo((), |()| traces::example());
    let trace = (traces::own().filter(|it| it.id() == wanted))
        .or((wanted == traces::EXAMPLE_ID).then(|| (*example).clone()));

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
    let id = if trace.is_some() { wanted } else { id };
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
                <FileButton label="Open recordings" multiple=true on_open={opener(false)} most_bytes={TRACE_BYTES} />
                <FileButton label="Open a profiler's trace" on_open={opener(true)} most_bytes={TRACE_BYTES} />
                <Menu label="Export"><PictureExports /></Menu>
            </section>
            <main class="playground hardware">
                <Chooser own={(**own).clone()} shown={id.to_owned()} on_pick={route.acts(Action::ShowRecording)} />
                {match (trace, shown) {
                    (Some(source), _) => html!(<Trace key={source.number} source={source.clone()} {notice} />),
                    (_, Ok(recording)) => html!(<Pair key={id} {recording} {title} {caption} {notice} />),
                    (_, Err(error)) => html!(<Notice>{error.to_string()}</Notice>),
                }}
            </main>
        </div>
    }
}

fn missing(id: &str) -> String {
    match id.strip_prefix(own::ID_PREFIX) {
        None if let Some(name) = id.strip_prefix(traces::ID_PREFIX) => format!(
            "“{name}” came from a file, which a link can't hold. Choose Open a profiler's trace to open that file."
        ),
        Some(name) => format!(
            "“{name}” came from a file, which a link can't hold. Choose Open recordings to open that file."
        ),
        None => format!("There is no recording called “{id}”."),
    }
}
