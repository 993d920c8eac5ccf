//! Turns what a control was set to into an edited scenario, or into a message for that control.

use std::cell::RefCell;
use std::rc::Rc;

use blockwave_sim::Scenario;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::scenario::{Kernel, Process};
use blockwave_state::{Prepared, Step};
use yew::prelude::*;

use crate::ui::{Entry, Setter};

type Edit<T> = Box<dyn Fn(&mut T, &str) -> Result<(), String>>;

#[derive(Clone, PartialEq)]
pub struct Editor {
    pub scenario: Prepared,
    pub gpu: Rc<Gpu>,
    /// The kernel that the knobs turn.
    pub index: usize,
    pub choose_kernel: Callback<usize>,
    on_edit: Callback<(Prepared, Step)>,
    /// The scenario before the present drag or word. Each step of one starts from there, so that
    /// passing through "1" on the way to "128" cuts nothing short.
    before_gesture: Rc<RefCell<Prepared>>,
}

#[derive(Clone, Properties, PartialEq)]
pub struct EditorProps {
    pub editor: Editor,
}

impl Editor {
    pub fn new(
        scenario: Prepared,
        index: usize,
        on_edit: Callback<(Prepared, Step)>,
        choose_kernel: Callback<usize>,
        before_gesture: Rc<RefCell<Prepared>>,
    ) -> Self {
        let gpu = Rc::new(Gpu::from_spec(&scenario.gpu).unwrap_or_default());
        Self {
            index: index.min(scenario.kernels.len() - 1),
            scenario,
            gpu,
            choose_kernel,
            on_edit,
            before_gesture,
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
        self.submit(scenario, Step::New)
    }

    /// Replaces the scenario by one that is known to be usable.
    pub fn opens<E: 'static>(&self, scenario: impl Into<Prepared>) -> Callback<E> {
        let scenario = scenario.into();
        self.on_edit.reform(move |_| (scenario.clone(), Step::New))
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
            if !entry.continues {
                editor.before_gesture.replace(editor.scenario.clone());
            }
            let mut scenario = (**editor.before_gesture.borrow()).clone();
            edit(&mut scenario, &entry.text)?;
            editor.submit(
                scenario,
                if entry.continues {
                    Step::Replace
                } else {
                    Step::New
                },
            )
        })
    }

    fn submit(&self, scenario: Scenario, step: Step) -> Result<(), String> {
        let scenario = Prepared::checked(scenario).map_err(|error| error.message)?;
        self.on_edit.emit((scenario, step));
        Ok(())
    }
}
