//! A number field with a slider under it.

use std::cell::Cell;
use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::entry::{Entry, Part, Setter, use_new_occasion};
use super::field::Field;

/// The values that a slider can rest on, in rising order.
#[derive(Clone, PartialEq)]
pub struct Stops(Rc<[u64]>);

impl Stops {
    pub fn new(values: impl IntoIterator<Item = u64>) -> Self {
        Self(values.into_iter().collect())
    }

    /// Every number up to 16, then eight even steps to each doubling.
    pub fn doubling(most: u64) -> Self {
        let next = |value: &u64| Some(value + (1 << value.ilog2().saturating_sub(3)));
        Self::new(std::iter::successors(Some(1), next).take_while(|value| *value <= most))
    }

    fn nearest(&self, value: f64) -> usize {
        let distance = |index: &usize| (self.0[*index] as f64 - value).abs();
        (0..self.0.len())
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(0)
    }
}

#[derive(Properties, PartialEq)]
pub struct KnobProps {
    pub label: AttrValue,
    /// Differs from `label`, so that each of the two controls can be asked for by name.
    pub slider_label: AttrValue,
    pub text: AttrValue,
    pub value: f64,
    pub stops: Stops,
    pub set: Setter,
    #[prop_or_default]
    pub has_letters: bool,
}

#[component]
pub fn Knob(props: &KnobProps) -> Html {
    let drag = use_memo((), |()| Drag::default());
    let problem = use_state_eq(|| None::<String>);
    use_new_occasion({
        let problem = problem.clone();
        move || problem.set(None)
    });
    let oninput = {
        let (stops, set) = (props.stops.clone(), props.set.clone());
        let (drag, problem) = (drag.clone(), problem.clone());
        move |event: InputEvent| {
            let slider = event.target_unchecked_into::<HtmlInputElement>();
            if let Some(value) = stops.0.get(slider.value_as_number() as usize) {
                let part = match drag.has_begun.get() {
                    true => Part::Next,
                    false => Part::First,
                };
                let text = value.to_string();
                let refusal = set.emit(Entry { text, part }).err();
                drag.has_begun
                    .update(|has_begun| has_begun || refusal.is_none());
                problem.set(refusal);
            }
        }
    };
    let on = |follow: fn(&Drag)| {
        let drag = drag.clone();
        Callback::from(move |()| follow(&drag))
    };
    html! {
        <div class="knob">
            <Field label={&props.label} value={&props.text} set={props.set.clone()} has_letters={props.has_letters} />
            <input type="range" min="0" max={(props.stops.0.len() - 1).to_string()} value={props.stops.nearest(props.value).to_string()}
                aria-label={&props.slider_label} aria-valuetext={&props.text} {oninput} onchange={on(Drag::settle).reform(drop)}
                onkeydown={on(Drag::hold_key).reform(drop)} onkeyup={on(Drag::end).reform(drop)}
                onpointerdown={on(Drag::end).reform(drop)} onblur={on(Drag::end).reform(drop)} />
            if let Some(problem) = &*problem { <p class="problem" role="alert">{problem}</p> }
        </div>
    }
}

/// One edit with the slider: by the pointer, or by a key for as long as it is held.
#[derive(Default)]
struct Drag {
    has_begun: Cell<bool>,
    is_key_held: Cell<bool>,
}

impl Drag {
    fn hold_key(&self) {
        self.is_key_held.set(true);
    }

    fn settle(&self) {
        if !self.is_key_held.get() {
            self.end();
        }
    }

    fn end(&self) {
        self.has_begun.set(false);
        self.is_key_held.set(false);
    }
}
