//! A number field with a slider under it.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::field::{Entry, Field, Setter};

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
}

#[component]
pub fn Knob(props: &KnobProps) -> Html {
    let is_dragging = use_mut_ref(|| false);
    let problem = use_state_eq(|| None::<String>);
    use_effect_with(props.text.clone(), {
        let problem = problem.clone();
        move |_| problem.set(None)
    });
    let oninput = {
        let (stops, set, is_dragging, problem) = (
            props.stops.clone(),
            props.set.clone(),
            is_dragging.clone(),
            problem.clone(),
        );
        move |event: InputEvent| {
            let index = event
                .target_unchecked_into::<HtmlInputElement>()
                .value_as_number() as usize;
            if let Some(value) = stops.0.get(index) {
                problem.set(
                    set.emit(Entry {
                        text: value.to_string(),
                        continues: is_dragging.replace(true),
                    })
                    .err(),
                );
            }
        }
    };
    let onchange = move |_| *is_dragging.borrow_mut() = false;
    html! {
        <div class="knob">
            <Field label={&props.label} value={&props.text} set={props.set.clone()} />
            <input type="range" min="0" max={(props.stops.0.len() - 1).to_string()} value={props.stops.nearest(props.value).to_string()}
                aria-label={&props.slider_label} aria-valuetext={&props.text} {oninput} {onchange} />
            if let Some(problem) = &*problem { <p class="problem" role="alert">{problem}</p> }
        </div>
    }
}
