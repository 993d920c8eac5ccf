//! The project on show. Each change goes to the browser's storage and into the address.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;

use blockwave_formats::project::Project;
use blockwave_state::Action;
use blockwave_state::place::Tab;
use yew::prelude::*;

use super::storage;
use crate::route::{Route, use_route};
use crate::ui::{Notice, UndoNotice};

/// Packing more than this at each key would slow typing. Share still makes a link with all of it.
const MOST_ADDRESSED_BYTES: usize = 128 << 10;

thread_local! {
    /// Outlives the tab, so that without storage the project still lasts until the page closes.
    static HELD: RefCell<Held> = RefCell::new(Held::of(storage::last_project().into()));
}

#[derive(Clone, PartialEq)]
pub struct Held {
    pub project: Rc<Project>,
    /// Counts the projects that have taken another's place.
    pub opening: u32,
    /// The name of the file in the editor.
    pub shown_file: String,
    /// Why the project is not being saved.
    pub trouble: Option<String>,
    /// The user's own project that was last replaced, with the message that offers it back.
    replaced: Option<(String, Rc<Project>)>,
}

/// What was held at the last render, and the way to change it.
#[derive(Clone, PartialEq)]
pub struct Draft {
    held: Held,
    route: Route,
    redraw: Callback<()>,
}

/// What is held at this instant. Quick keys can come before the last one's result is drawn.
pub fn now() -> Held {
    HELD.with_borrow(Held::clone)
}

pub fn project() -> Rc<Project> {
    now().project
}

#[hook]
pub fn use_draft() -> Draft {
    let (route, redraw) = (use_route(), use_force_update());
    let redraw = use_callback((), move |(), ()| redraw.force_update());
    // The address has another project after a link, or after Back.
    if let Some(linked) = linked(&route).filter(|linked| *linked != project()) {
        HELD.with_borrow_mut(|held| held.replace(linked));
    }
    use_effect_with(route.clone(), |route| {
        if let (None, Some(project)) = (linked(route), addressed()) {
            route.act(Action::NoteProject(Some(project)));
        }
    });
    Draft {
        held: now(),
        route,
        redraw,
    }
}

fn linked(route: &Route) -> Option<Rc<Project>> {
    match &route.now().place().tab {
        Tab::Code { project } => project.clone(),
        _ => None,
    }
}

fn addressed() -> Option<Rc<Project>> {
    Some(project()).filter(|project| project.size_in_bytes() <= MOST_ADDRESSED_BYTES)
}

impl Draft {
    pub fn edit(&self, change: impl FnOnce(&mut Project)) {
        let before = project();
        let mut edited = (*before).clone();
        change(&mut edited);
        HELD.with_borrow_mut(|held| held.keep(edited.into(), Some(&before)));
        self.route.act(Action::NoteProject(addressed()));
        self.redraw.emit(());
    }

    /// Puts another project in this one's place, as a new step of history.
    pub fn open(&self, project: impl Into<Rc<Project>>) {
        let project = project.into();
        if project.only_adds_to(&self::project()) {
            return self.edit(|edited| edited.clone_from(&project));
        }
        HELD.with_borrow_mut(|held| held.replace(project));
        let project = addressed();
        self.route.act(Action::Visit(Tab::Code { project }));
        self.redraw.emit(());
    }

    pub fn show_file(&self, name: &str) {
        HELD.with_borrow_mut(|held| name.clone_into(&mut held.shown_file));
        self.redraw.emit(());
    }

    /// Says so if the project is not being saved, and offers back what was replaced.
    pub fn notices(&self) -> Html {
        let offer = self.replaced.clone().map(|(message, replaced)| {
            let on_dismiss =
                (self.redraw).reform(|()| HELD.with_borrow_mut(|it| it.replaced = None));
            let (draft, dismiss) = (self.clone(), on_dismiss.clone());
            let on_undo = move |()| {
                draft.open(replaced.clone());
                dismiss.emit(());
            };
            html!(<UndoNotice {on_undo} {on_dismiss}>{message}</UndoNotice>)
        });
        html!(<>if let Some(trouble) = &self.trouble { <Notice>{trouble}</Notice> }{offer}</>)
    }
}

impl Deref for Draft {
    type Target = Held;

    fn deref(&self) -> &Held {
        &self.held
    }
}

impl Held {
    fn of(project: Rc<Project>) -> Self {
        Self {
            shown_file: project.name.clone(),
            project,
            opening: 0,
            trouble: storage::trouble(),
            replaced: None,
        }
    }

    fn replace(&mut self, project: Rc<Project>) {
        let before = self.project.clone();
        self.replaced.take_if(|(_, replaced)| *replaced == project);
        if before.is_own() && !project.only_adds_to(&before) {
            let message = match before.name == project.name {
                true if before.source == project.source => {
                    format!("The input or the files of {} have changed.", before.name)
                }
                true => format!("This is another version of your {}.", before.name),
                false => format!("{} has replaced your {}.", project.name, before.name),
            };
            let hint = "The Open menu still has what you had.";
            self.replaced = Some((format!("{message} {hint}"), before));
        }
        self.opening += 1;
        self.shown_file.clone_from(&project.name);
        self.keep(project, None);
    }

    fn keep(&mut self, project: Rc<Project>, edited_from: Option<&Project>) {
        self.trouble = storage::save(&project, edited_from).err();
        if project.text(&self.shown_file).is_none() {
            self.shown_file.clone_from(&project.name);
        }
        self.project = project;
    }
}
