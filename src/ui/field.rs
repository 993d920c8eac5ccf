//! A text field. An edit shows as it is typed, and is taken back whole if its text is refused.

use std::cell::RefCell;
use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::entry::{Entry, Part, Setter, use_new_occasion};
use super::hooks::use_id;

/// A field grows with its text, up to this length.
const MOST_CHARACTERS_SHOWN: usize = 24;

#[derive(Properties, PartialEq)]
pub struct FieldProps {
    pub label: AttrValue,
    pub value: AttrValue,
    pub set: Setter,
    #[prop_or_default]
    pub unit: AttrValue,
    /// What an empty field means.
    #[prop_or_default]
    pub placeholder: Option<AttrValue>,
    /// For words and lists, where a number's narrow box and arrow keys don't suit.
    #[prop_or_default]
    pub is_text: bool,
    /// For a number that may have a unit, a sign or a shape, which a phone's number pad can't type.
    #[prop_or_default]
    pub has_letters: bool,
}

#[derive(Default)]
struct Typing {
    /// Shown in place of the value, which may be the same thing spelt otherwise.
    text: Option<String>,
    problem: Option<String>,
    /// The value from before the edit, while some of the edit has taken effect.
    before: Option<AttrValue>,
    /// The value at the last render, and whether it was this field that has changed it since.
    value: AttrValue,
    is_own_change: bool,
}

/// What the field's events do.
#[derive(Clone)]
struct Typist {
    typing: Rc<RefCell<Typing>>,
    set: Setter,
    redraw: UseForceUpdateHandle,
}

#[component]
pub fn Field(props: &FieldProps) -> Html {
    let id = use_id();
    let typist = Typist {
        typing: use_mut_ref(Typing::default),
        set: props.set.clone(),
        redraw: use_force_update(),
    };
    typist.typing.borrow_mut().follow(&props.value);
    use_new_occasion({
        let typist = typist.clone();
        move || typist.drop_refused_text()
    });
    // Effects follow all the renders that one event causes.
    use_effect({
        let typing = typist.typing.clone();
        move || typing.borrow_mut().is_own_change = false
    });
    let oninput = {
        let typist = typist.clone();
        move |event: InputEvent| {
            let text = event.target_unchecked_into::<HtmlInputElement>().value();
            let was_empty = typist.typing.borrow().text.as_deref() == Some("");
            let replaces_all = event.data().as_ref() == Some(&text) && !was_empty;
            typist.enter(text, replaces_all);
        }
    };
    let number = props.value.parse::<f64>().ok().filter(|_| !props.is_text);
    let onkeydown = {
        let typist = typist.clone();
        move |event: KeyboardEvent| typist.press(&event, number)
    };
    let typing = typist.typing.borrow();
    let shown = (typing.text.clone()).unwrap_or_else(|| props.value.to_string());
    let problem = typing.problem.clone();
    drop(typing);
    let size = (shown.chars().count() + 1).min(MOST_CHARACTERS_SHOWN);
    let problem_id = AttrValue::from(format!("{id}-problem"));
    html! {
        <div class={classes!("field", props.is_text.then_some("text-field"))}>
            <label for={&id}>{&props.label}</label>
            <input {id} type="text" value={shown} size={size.to_string()} placeholder={props.placeholder.clone()} autocomplete="off" spellcheck="false"
                role={(!props.is_text).then_some("spinbutton")} aria-valuenow={number.map(|number| number.to_string())}
                inputmode={if props.is_text || props.has_letters { "text" } else { "decimal" }} autocapitalize="off" enterkeyhint="done"
                aria-invalid={problem.is_some().then_some("true")} aria-describedby={problem.is_some().then_some(&problem_id).cloned()}
                {oninput} {onkeydown} onblur={move |_| typist.finish()} />
            if !props.unit.is_empty() { <span class="unit">{&props.unit}</span> }
            if let Some(problem) = problem { <p id={problem_id} class="problem" role="alert">{problem}</p> }
        </div>
    }
}

impl Typing {
    /// A value that something else has changed ends the edit.
    fn follow(&mut self, value: &AttrValue) {
        if self.value != *value && !self.is_own_change {
            *self = Self::default();
        }
        self.value = value.clone();
    }
}

impl Typist {
    fn enter(&self, text: String, is_new_edit: bool) {
        let (part, before) = {
            let mut typing = self.typing.borrow_mut();
            typing.text = Some(text.clone());
            match typing.before.take().filter(|_| !is_new_edit) {
                Some(before) => (Part::Next, before),
                None => (Part::First, typing.value.clone()),
            }
        };
        let problem = self.send(text, part).err();
        if problem.is_none() || part == Part::Next {
            self.typing.borrow_mut().before = Some(before);
        }
        if problem.is_some() {
            self.retract();
        }
        self.typing.borrow_mut().problem = problem;
        self.redraw.force_update();
    }

    fn send(&self, text: String, part: Part) -> Result<(), String> {
        self.typing.borrow_mut().is_own_change = true;
        self.set.emit(Entry { text, part })
    }

    fn retract(&self) {
        let before = self.typing.borrow_mut().before.take();
        if let Some(before) = before {
            // It was the value a moment ago, so it can't be refused.
            let _ = self.send(before.to_string(), Part::Retraction);
        }
    }

    /// Refused text stays, beside its message.
    fn finish(&self) {
        let mut typing = self.typing.borrow_mut();
        typing.before = None;
        if typing.problem.is_none() {
            typing.text = None;
        }
        drop(typing);
        self.redraw.force_update();
    }

    fn drop_refused_text(&self) {
        let is_own_change = self.typing.borrow().is_own_change;
        if !is_own_change && self.typing.borrow_mut().problem.take().is_some() {
            self.finish();
        }
    }

    fn press(&self, event: &KeyboardEvent, number: Option<f64>) {
        match (event.key().as_str(), number) {
            ("Enter", _) => self.finish(),
            ("Escape", _) => {
                // There the key closes the dialog, and nobody would see the edit being taken back.
                let input = event.target_unchecked_into::<HtmlInputElement>();
                if !input.closest("dialog").is_ok_and(|dialog| dialog.is_some()) {
                    self.retract();
                }
                self.typing.borrow_mut().problem = None;
                self.finish();
            }
            (key @ ("ArrowUp" | "ArrowDown"), Some(number)) => {
                event.prevent_default();
                let stepped = if key == "ArrowUp" {
                    number.floor() + 1.0
                } else {
                    number.ceil() - 1.0
                };
                self.enter(stepped.to_string(), !event.repeat());
            }
            _ => {}
        }
    }
}
