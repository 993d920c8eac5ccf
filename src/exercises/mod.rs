//! The Exercises tab: practice, a teacher's pack, and the teacher's own tools.

mod card;
mod figures;
mod pack;
mod practice;
mod statement;
mod teach;
mod watch;

use std::rc::Rc;

use blockwave_course::pack::{ELEMENT_ID, Pack};
use blockwave_state::place::{Exercises, Tab, TeacherStep};
use blockwave_state::{Action, Place, Step};
use gloo::utils::document;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use self::pack::PackView;
use self::practice::Practice;
use self::teach::Teach;
use crate::address;
use crate::progress::{self, ProgressMenu};
use crate::route::{Route, use_route};
use crate::ui::files::{self, FileButton, Opened};
use crate::ui::{Notice, sets};

#[derive(Properties, PartialEq)]
pub struct ExercisesTabProps {
    pub at: Exercises,
}

#[component]
pub fn ExercisesTab(ExercisesTabProps { at }: &ExercisesTabProps) -> Html {
    let route = use_route();
    let pack = use_memo(at.pack.clone(), |packed| {
        let read = match packed {
            Some(packed) => Pack::from_link_value(packed),
            None => Pack::read(pack_inside_page()?.as_bytes()),
        };
        Some(read.map(Rc::new))
    });
    let problem = use_state_eq(|| None::<String>);
    let on_open = {
        let (route, problem) = (route.clone(), problem.clone());
        Callback::from(move |files: Vec<Opened>| {
            let opened = read_pack(&files).map(|pack| route.act(Action::Visit(tab_of(&pack))));
            problem.set(opened.err());
        })
    };
    let notice = html! {
        <>
            if let Some(Err(error)) = &*pack { <Notice>{format!("This pack can't be opened. {error}")}</Notice> }
            if let Some(message) = &*problem { <Notice on_dismiss={sets(&problem, None)}>{message}</Notice> }
        </>
    };
    let pack = (*pack).clone().and_then(Result::ok);
    let teacher_step = at.teacher_step;
    let shown_pack = pack.clone().filter(|_| at.kind.is_none());
    let is_practice = teacher_step.is_none() && shown_pack.is_none();
    let practice = Exercises {
        kind: Some(String::new()),
        ..Exercises::default()
    };
    let link = |name: &str, href: String, is_current: bool| html!(<a class="button" {href} aria-current={is_current.then_some("page")}>{name}</a>);
    let (ondragover, ondrop) = files::drop_handlers(&on_open);
    html! {
        <>
            <section class="toolbar exercise-bar" aria-label="Exercise tools">
                if pack.is_some() { {link("Pack", href(&route, Exercises::default()), teacher_step.is_none() && !is_practice)} }
                {link("Practice", href(&route, practice), is_practice)}
                {link("For teachers", teacher_href(&route, TeacherStep::Build), teacher_step.is_some())}
                if teacher_step.is_none() { <FileButton label="Open a pack" {on_open} /> }
                <ProgressMenu />
            </section>
            if let Some(step) = teacher_step {
                <Teach {step} />
            } else {
                <div class="contents" {ondragover} {ondrop}>
                    if let Some(pack) = shown_pack { <PackView {pack} watched={at.watched} {notice} /> } else { <Practice at={at.clone()} {notice} /> }
                </div>
            }
        </>
    }
}

/// A page that was handed out with a pack inside opens on that pack.
pub fn start_on_pack_inside() {
    if address::fragment().is_empty() && pack_inside_page().is_some() {
        let place = Place::from(Tab::Exercises(Exercises::default()));
        address::write(Step::Replace, place.fragment());
    }
}

fn pack_inside_page() -> Option<String> {
    document().get_element_by_id(ELEMENT_ID)?.text_content()
}

/// A place in this tab. It keeps the pack that the address holds.
fn href(route: &Route, to: Exercises) -> String {
    let pack = match &route.place.tab {
        Tab::Exercises(at) => at.pack.clone(),
        _ => None,
    };
    route.href(Tab::Exercises(Exercises { pack, ..to }))
}

fn teacher_href(route: &Route, step: TeacherStep) -> String {
    let to = Exercises {
        teacher_step: Some(step),
        ..Exercises::default()
    };
    href(route, to)
}

/// This tab, as a student who has opened the pack sees it.
fn tab_of(pack: &Pack) -> Tab {
    Tab::Exercises(Exercises {
        pack: Some(pack.to_link_value()),
        ..Exercises::default()
    })
}

fn read_pack(files: &[Opened]) -> Result<Pack, String> {
    files::read_one(files, "pack", Pack::read)
}

/// Keeps a field's text in the student's progress.
fn remember(field: &str, text: &str) {
    progress::change(|progress| progress::type_in(progress, field, text));
}

/// A form's `onkeydown`. A sandboxed frame may not submit forms, so none of ours is submitted.
fn on_enter(act: &Callback<()>) -> Callback<KeyboardEvent> {
    let act = act.clone();
    Callback::from(move |event: KeyboardEvent| {
        let input = event.target_dyn_into::<HtmlInputElement>();
        let is_in_field = input.is_some_and(|input| input.type_() != "file");
        if is_in_field && event.key() == "Enter" && !event.is_composing() {
            event.prevent_default();
            act.emit(());
        }
    })
}

/// `1 point`, `2.5 points`.
fn points(points: f64) -> String {
    let ending = if points == 1.0 { "" } else { "s" };
    format!("{} point{ending}", blockwave_sim::text::decimal(points, 2))
}
