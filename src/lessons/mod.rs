//! The Lessons tab: the list, a lesson beside the live playground, and the glossary.

mod ending;
mod glossary;
mod list;
mod player;
mod prediction;
mod prose;
mod spotlight;
mod step;
mod task;
mod transcript;

use std::rc::Rc;

use blockwave_course::lesson::{Lesson, Listing, catalog};
use blockwave_formats::link;
use blockwave_state::Action;
use blockwave_state::place::{LessonSource, Lessons, Tab};
use yew::prelude::*;

use self::player::Player;
pub use self::prose::prose;
use crate::progress::{ProgressMenu, use_progress};
use crate::route::{Route, use_route};
use crate::ui::files::{self, FileButton, Opened};
use crate::ui::{Notice, sets};

/// A lesson that is open. Two are equal if they came from the same file.
pub struct Script {
    lesson: Lesson,
    /// `None` for a teacher's own.
    listing: Option<&'static Listing>,
    source: Vec<u8>,
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        self.source == other.source && self.listing == other.listing
    }
}

#[derive(Properties, PartialEq)]
pub struct LessonsTabProps {
    pub at: Lessons,
}

#[component]
pub fn LessonsTab(LessonsTabProps { at }: &LessonsTabProps) -> Html {
    let (route, store) = (use_route(), use_progress());
    let opened = use_memo(at.lesson.clone(), |source| {
        source.as_ref().map(open).transpose()
    });
    use_effect_with((at.lesson.clone(), at.shows_glossary), |_| {
        gloo::utils::window().scroll_to_with_x_and_y(0.0, 0.0);
    });
    let file_problem = use_state_eq(|| None::<String>);
    let on_open = {
        let (route, file_problem) = (route.clone(), file_problem.clone());
        Callback::from(move |files: Vec<Opened>| file_problem.set(open_file(&route, &files).err()))
    };
    let (ondragover, ondrop) = files::drop_handlers(&on_open);
    let script = opened.as_ref().clone().unwrap_or_default();
    let notices = html! {
        <>
            if let Some(message) = &*file_problem { <Notice on_dismiss={sets(&file_problem, None)}>{message}</Notice> }
            if let Err(message) = &*opened { <Notice><strong>{"This lesson can't be opened. "}</strong>{message}</Notice> }
            {store.notice()}
        </>
    };
    html! {
        <div class="contents" {ondragover} {ondrop}>
            <section class="toolbar" aria-label="Lessons">
                <a class="button" href={glossary_href(&route)}>{"Glossary"}</a>
                if let Some(script) = &script { <button type="button" onclick={saves(script)}>{"Save a copy"}</button> }
                <FileButton label="Open a lesson" {on_open} />
                <ProgressMenu />
            </section>
            if let Some(script) = script {
                <Player key={format!("{:?}", at.lesson)} {script} step={at.step.unwrap_or(0)} {notices} />
            } else if at.shows_glossary {
                {glossary::view(&route, notices)}
            } else {
                {list::view(&route, &store, notices)}
            }
        </div>
    }
}

fn open(source: &LessonSource) -> Result<Rc<Script>, String> {
    let (listing, source) = match source {
        LessonSource::Own(packed) => (None, link::unpack(packed).map_err(|it| it.to_string())?),
        LessonSource::Shipped(id) => {
            let listing = catalog().iter().find(|listing| listing.id == id);
            let listing = listing.ok_or_else(|| format!("There is no lesson called “{id}”."))?;
            (Some(listing), listing.source.into())
        }
    };
    let lesson = Lesson::open(&source).map_err(|error| error.to_string())?;
    Ok(Rc::new(Script {
        lesson,
        listing,
        source,
    }))
}

fn open_file(route: &Route, files: &[Opened]) -> Result<(), String> {
    let packed = files::read_one(files, "lesson", |bytes| {
        Lesson::open(bytes).map(|_| link::pack(bytes))
    })?;
    route.act(Action::OpenOwnLesson(packed));
    Ok(())
}

fn saves(script: &Rc<Script>) -> Callback<MouseEvent> {
    let script = script.clone();
    Callback::from(move |_| {
        let name = files::name(&script.lesson.title, "toml");
        files::save(&name, "text/plain", &script.source);
    })
}

fn list_href(route: &Route) -> String {
    route.href(Tab::Lessons(Lessons::default()))
}

fn glossary_href(route: &Route) -> String {
    route.href(Tab::Lessons(Lessons {
        shows_glossary: true,
        ..Lessons::default()
    }))
}

fn lesson_href(route: &Route, id: &str) -> String {
    route.href(Tab::Lessons(Lessons {
        lesson: Some(LessonSource::Shipped(id.to_owned())),
        ..Lessons::default()
    }))
}
