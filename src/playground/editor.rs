//! Turns what a control was set to into an edited scenario, or into a message for that control.

use std::rc::Rc;

use blockwave_formats::project::Project;
use blockwave_sim::Scenario;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::scenario::{Kernel, Process};
use blockwave_state::place::{Frame, Tab};
use blockwave_state::{Action, Bench, Prepared};
use yew::prelude::*;

use crate::route::Route;
use crate::ui::{Entry, Part, Setter};

type Edit<T> = Box<dyn Fn(&mut T, &str) -> Result<(), String>>;

#[derive(Clone, PartialEq)]
pub struct Editor {
    pub scenario: Prepared,
    pub gpu: Rc<Gpu>,
    /// The kernel that the knobs turn.
    pub index: usize,
    pub choose_kernel: Callback<usize>,
    route: Route,
    on_edit: Callback<()>,
    /// Takes the edits in place of the playground.
    draft: Option<UseStateHandle<Draft>>,
}

/// A scenario that a dialog edits, while the playground keeps its own.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub now: Prepared,
    pub before_edit: Option<Prepared>,
}

#[derive(Clone, Properties, PartialEq)]
pub struct EditorProps {
    pub editor: Editor,
}

impl Editor {
    /// `on_edit` is told of each edit.
    pub fn new(scenario: Prepared, bench: &Bench, route: Route, on_edit: Callback<()>) -> Self {
        let gpu = Rc::new(Gpu::from_spec(&scenario.gpu).unwrap_or_default());
        Self {
            index: bench.kernel.min(scenario.kernels.len() - 1),
            scenario,
            gpu,
            choose_kernel: route.acts(Action::ChooseKernel),
            route,
            on_edit,
            draft: None,
        }
    }

    pub fn of_draft(draft: UseStateHandle<Draft>, route: Route) -> Self {
        let editor = Self::new(
            draft.now.clone(),
            &Bench::default(),
            route,
            Callback::noop(),
        );
        Self {
            draft: Some(draft),
            ..editor
        }
    }

    pub fn kernel(&self) -> &Kernel {
        &self.scenario.kernels[self.index]
    }

    pub fn process_index(&self) -> usize {
        self.scenario.process_of(self.index).unwrap_or(0)
    }

    pub fn process(&self) -> Process {
        self.scenario
            .processes
            .get(self.process_index())
            .cloned()
            .unwrap_or_default()
    }

    pub fn set(
        &self,
        edit: impl Fn(&mut Scenario, &str) -> Result<(), String> + 'static,
    ) -> Setter {
        self.setter(Box::new(edit))
    }

    pub fn set_kernel(
        &self,
        edit: impl Fn(&mut Kernel, &str) -> Result<(), String> + 'static,
    ) -> Setter {
        self.kernel_setter(Box::new(edit))
    }

    /// For a button, which has no text and no place for a message.
    pub fn change(&self, change: impl FnOnce(&mut Scenario)) -> Result<(), String> {
        let mut scenario = (*self.scenario).clone();
        change(&mut scenario);
        self.submit(&self.scenario, scenario)
    }

    /// Takes a whole scenario from a dialog, and says so beside an offer to undo it. Several from
    /// one dialog are one edit, so that the undo brings back the user's own.
    pub fn replaces(&self, note: &'static str) -> Callback<Scenario, Result<(), String>> {
        let editor = self.clone();
        Callback::from(move |scenario| {
            let state = editor.route.now();
            let Bench {
                before_edit,
                edit_note,
                ..
            } = &state.scratch().bench;
            let earlier = before_edit
                .as_ref()
                .filter(|_| edit_note.as_deref() == Some(note));
            editor.submit(earlier.unwrap_or(&editor.scenario), scenario)?;
            editor.route.act(Action::NoteEdit(note.to_owned()));
            Ok(())
        })
    }

    /// Replaces the scenario by one that is known to be usable.
    pub fn opens<E: 'static>(&self, scenario: impl Into<Prepared>) -> Callback<E> {
        let (editor, to) = (self.clone(), scenario.into());
        Callback::from(move |_| editor.edit(editor.scenario.clone(), to.clone()))
    }

    /// Leads from the Playground tab to a whole program with the chosen kernel.
    pub fn code_button(&self) -> Html {
        let editor = self.clone();
        let onclick = move |_| {
            if let Some(project) = Project::of_kernel(&editor.scenario, editor.index) {
                editor.route.act(crate::code::opens(project));
            }
        };
        let place = &self.route.place;
        let is_offered = place.frame == Frame::Tabs && matches!(place.tab, Tab::Playground { .. });
        html!(if is_offered { <button type="button" class="link" {onclick}>{"Edit and run it in the Code tab"}</button> })
    }

    /// Takes the last edit back.
    pub fn undo(&self) {
        if let Some(before) = self.before_edit() {
            self.edit(before.clone(), before);
        }
    }

    fn before_edit(&self) -> Option<Prepared> {
        match &self.draft {
            Some(draft) => draft.before_edit.clone(),
            None => self.route.now().scratch().bench.before_edit.clone(),
        }
    }

    // Not generic, so that the wasm holds one copy of each for all the controls.
    fn kernel_setter(&self, edit: Edit<Kernel>) -> Setter {
        let index = self.index;
        self.setter(Box::new(move |scenario, text| {
            edit(&mut scenario.kernels[index], text)
        }))
    }

    fn setter(&self, edit: Edit<Scenario>) -> Setter {
        let editor = self.clone();
        Callback::from(move |entry: Entry| {
            let (state, before_edit) = (editor.route.now(), editor.before_edit());
            let from = match (entry.part, &before_edit) {
                (Part::Retraction, _) => {
                    editor.undo();
                    return Ok(());
                }
                // So that passing through "1" on the way to "128" cuts nothing short.
                (Part::Next, Some(before)) => Some(before),
                _ => state.edited().filter(|_| editor.draft.is_none()),
            };
            let from = from.filter(|from| editor.index < from.kernels.len());
            let from = from.unwrap_or(&editor.scenario);
            let mut scenario = Scenario::clone(from);
            edit(&mut scenario, &entry.text)?;
            editor.submit(from, scenario)
        })
    }

    fn submit(&self, from: &Prepared, scenario: Scenario) -> Result<(), String> {
        let to = Prepared::checked(scenario).map_err(|error| error.message)?;
        self.edit(from.clone(), to);
        Ok(())
    }

    fn edit(&self, from: Prepared, to: Prepared) {
        self.on_edit.emit(());
        match &self.draft {
            Some(draft) => draft.set(Draft {
                now: to,
                before_edit: Some(from),
            }),
            None => self.route.act(Action::Edit { from, to }),
        }
    }
}
