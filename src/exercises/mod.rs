//! The Exercises tab: practice, a teacher's pack, and the teacher's own tools.

mod card;
mod figures;
mod pack;
mod practice;
mod statement;
mod teach;
mod watch;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use blockwave_course::pack::{ELEMENT_ID, LINK_KEY, Pack};
use blockwave_formats::link::{self, Link};
use gloo::utils::{document, history, window};
use yew::prelude::*;

use self::pack::PackView;
use self::practice::Practice;
use self::teach::Teach;
use crate::progress::{self, ProgressMenu};
use crate::route::{Route, Step, use_route};
use crate::ui::files::{self, FileButton, Opened};
use crate::ui::{Notice, sets};

const TAB: (&str, &str) = ("tab", "exercises");

/// Comes back to the same pack or problem after a visit to another tab.
#[component]
pub fn ExercisesTab() -> Html {
    thread_local!(static LAST_PLACE: RefCell<BTreeMap<String, String>> = RefCell::default());
    let route = use_route();
    let is_arriving = use_mut_ref(|| true).replace(false);
    let mut place = route.link().page.clone();
    let last = LAST_PLACE.with_borrow(BTreeMap::clone);
    let way_back = (is_arriving && place.len() == 1 && last.len() > 1).then_some(last);
    use_effect_with(way_back.clone(), move |way_back| {
        if let Some(last) = way_back {
            route.change(Step::Replace, |link| link.page = last.clone());
        }
    });
    if way_back.is_some() {
        return html!();
    }
    place.remove("watch");
    LAST_PLACE.set(place);
    html!(<Exercises />)
}

#[component]
fn Exercises() -> Html {
    let route = use_route();
    let pack = use_memo(route.page(LINK_KEY).map(str::to_owned), |packed| {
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
            let opened = read_pack(&files).map(|pack| {
                route.change(Step::New, |link| link.page = link_to(&pack).page);
            });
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
    let teacher_step = route.page("teach");
    let shown_pack = pack.clone().filter(|_| route.page("kind").is_none());
    let is_practice = teacher_step.is_none() && shown_pack.is_none();
    let place = |name: &str, keys: &[(&str, &str)], is_current: bool| html!(<a class="button" href={href(&route, keys)} aria-current={is_current.then_some("page")}>{name}</a>);
    let (ondragover, ondrop) = files::drop_handlers(&on_open);
    html! {
        <>
            <section class="toolbar exercise-bar" aria-label="Exercise tools">
                if pack.is_some() { {place("Pack", &[], teacher_step.is_none() && !is_practice)} }
                {place("Practice", &[("kind", "")], is_practice)}
                {place("For teachers", &[("teach", "build")], teacher_step.is_some())}
                if teacher_step.is_none() { <FileButton label="Open a pack" {on_open} /> }
                <ProgressMenu />
            </section>
            if let Some(step) = teacher_step {
                <Teach step={step.to_owned()} />
            } else {
                <div class="contents" {ondragover} {ondrop}>
                    if let Some(pack) = shown_pack { <PackView {pack} {notice} /> } else { <Practice {notice} /> }
                </div>
            }
        </>
    }
}

/// A page that was handed out with a pack inside opens on that pack.
pub fn start_on_pack_inside() {
    let has_address = window()
        .location()
        .hash()
        .is_ok_and(|hash| !hash.is_empty());
    if !has_address && pack_inside_page().is_some() {
        let mut link = Link::default();
        link.page.insert(TAB.0.to_owned(), TAB.1.to_owned());
        let fragment = format!("#{}", link::write(&link));
        // If the browser refuses, the pack is still one click away.
        let _ = history().replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(&fragment));
    }
}

fn pack_inside_page() -> Option<String> {
    document().get_element_by_id(ELEMENT_ID)?.text_content()
}

/// A place in this tab. It keeps the pack that the address holds.
fn href(route: &Route, keys: &[(&str, &str)]) -> String {
    let pack = route.page(LINK_KEY).map(|packed| (LINK_KEY, packed));
    let keys: Vec<_> = (keys.iter().copied()).chain([TAB]).chain(pack).collect();
    route.href(&keys)
}

fn link_to(pack: &Pack) -> Link {
    let mut link = Link::default();
    link.page.insert(TAB.0.to_owned(), TAB.1.to_owned());
    link.page.insert(LINK_KEY.to_owned(), pack.to_link_value());
    link
}

fn read_pack(files: &[Opened]) -> Result<Pack, String> {
    files::read_one(files, "pack", Pack::read)
}

/// Keeps the text of several fields in the student's progress.
fn remember(fields: &[(String, String)]) {
    let now_ms = js_sys::Date::now() as u64;
    progress::change(|progress| {
        for (field, text) in fields {
            progress.type_in(field, text, now_ms);
        }
    });
}

/// `1 point`, `2.5 points`.
fn points(points: f64) -> String {
    let ending = if points == 1.0 { "" } else { "s" };
    format!("{} point{ending}", blockwave_sim::text::decimal(points, 2))
}
