//! The Real hardware tab: a recording from a real GPU, played beside its simulation.

mod chooser;
mod differences;
mod pair;
mod report;
mod showcase;

use blockwave_formats::recording::{self, Recording};
use blockwave_state::{Action, Prepared, Shared};
use yew::prelude::*;

use self::chooser::{Chooser, Pick};
use self::pair::Pair;
use crate::route::use_route;
use crate::ui::files::{self, FileButton, Opened};
use crate::ui::{Menu, Notice, PictureExports, sets};

#[derive(Properties, PartialEq)]
pub struct HardwareTabProps {
    /// A shipped recording's id.
    pub recording: Option<String>,
}

#[component]
pub fn HardwareTab(props: &HardwareTabProps) -> Html {
    let route = use_route();
    let wanted = props.recording.as_deref().unwrap_or(showcase::first().id);
    let exhibit = showcase::find(wanted).unwrap_or(showcase::first());
    let shipped = use_memo(exhibit.id, |id| showcase::unpack(id).map(Shared::from));
    // The user's own files are too large for the address, so it can't choose among them.
    let own = use_state(Vec::<Shared<Recording>>::new);
    let own_pick = use_state_eq(|| None::<usize>);
    let problem = use_state_eq(|| None::<String>);
    use_effect_with(wanted.to_owned(), {
        let (own_pick, problem) = (own_pick.setter(), problem.setter());
        move |wanted| {
            own_pick.set(None);
            let is_unknown = showcase::find(wanted).is_none();
            problem.set(is_unknown.then(|| format!("There is no recording called “{wanted}”.")));
        }
    });

    let on_pick = {
        let (route, own_pick) = (route.clone(), own_pick.setter());
        Callback::from(move |pick| match pick {
            Pick::Own(index) => own_pick.set(Some(index)),
            Pick::Shipped(id) => {
                own_pick.set(None);
                route.act(Action::ShowRecording(id));
            }
        })
    };
    let on_open = {
        let (own, own_pick, problem) = (own.clone(), own_pick.setter(), problem.setter());
        Callback::from(move |files: Vec<Opened>| {
            let opened = read(files);
            problem.set(opened.as_ref().err().cloned());
            if let Ok(recordings) = opened {
                own_pick.set(Some(own.len()));
                own.set([(*own).clone(), recordings].concat());
            }
        })
    };
    let (ondragover, ondrop) = files::drop_handlers(&on_open);

    let (pick, shown) = match own_pick.and_then(|index| Some((index, own.get(index)?))) {
        Some((index, recording)) => (Pick::Own(index), Ok(recording.clone())),
        None => (Pick::Shipped(exhibit.id), (*shipped).clone()),
    };
    let (title, caption) = match (pick, &shown) {
        (Pick::Own(_), Ok(recording)) => (AttrValue::from(recording.name.clone()), ""),
        _ => (exhibit.title.into(), exhibit.caption),
    };
    let notice = html! {
        if let Some(message) = &*problem { <Notice on_dismiss={sets(&problem, None)}>{message}</Notice> }
    };
    html! {
        <div class="contents" {ondragover} {ondrop}>
            <section class="toolbar" aria-label="Recording">
                <FileButton label="Open recordings" multiple=true {on_open} />
                <Menu label="Export"><PictureExports /></Menu>
            </section>
            <main class="playground hardware">
                <Chooser own={(*own).clone()} {pick} {on_pick} />
                {match shown {
                    Ok(recording) => html!(<Pair key={pick.key()} {recording} {title} {caption} {notice} />),
                    Err(error) => html!(<Notice>{error.to_string()}</Notice>),
                }}
            </main>
        </div>
    }
}

/// At least one recording, or else why there is none.
fn read(files: Vec<Opened>) -> Result<Vec<Shared<Recording>>, String> {
    let contents = files.into_iter().map(|Opened { name, bytes }| match bytes {
        Ok(bytes) => Ok((name, bytes)),
        Err(cause) => Err(format!("{name}: {cause}")),
    });
    let contents = contents.collect::<Result<Vec<_>, _>>()?;
    let recordings = recording::read(&contents).map_err(|error| error.to_string())?;
    if recordings.is_empty() {
        return Err("These files hold no recording.".to_owned());
    }
    let share = |recording: Recording| match Prepared::checked(recording.scenario.clone()) {
        Ok(_) => Ok(recording.into()),
        Err(cause) => Err(format!("{}: {cause}", recording.name)),
    };
    recordings.into_iter().map(share).collect()
}
