//! A text field that takes effect as it is typed in, and keeps bad text beside its message.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::hooks::{sets, use_id};

/// What a control was set to. Sliders, menus and switches speak text too, so one kind of callback
/// serves them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub text: String,
    /// Part of the same drag or word as the entry before, so that Back undoes them together.
    pub continues: bool,
}

/// Takes an entry, or says what is wrong with it.
pub type Setter = Callback<Entry, Result<(), String>>;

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
}

#[derive(Clone, PartialEq)]
struct Draft {
    text: String,
    problem: Option<String>,
}

#[component]
pub fn Field(props: &FieldProps) -> Html {
    let id = use_id();
    let draft = use_state(|| None::<Draft>);
    // The last text that took effect during this visit to the field.
    let entered = use_mut_ref(|| None::<String>);
    let is_own_change = use_mut_ref(|| false);
    let last_value = use_mut_ref(|| props.value.clone());
    {
        let (draft, value, is_own_change) =
            (draft.clone(), props.value.clone(), is_own_change.clone());
        use_effect(move || {
            let is_own_change = is_own_change.replace(false);
            if last_value.replace(value.clone()) != value && !is_own_change && draft.is_some() {
                draft.set(None);
            }
        });
    }
    let shown = draft
        .as_ref()
        .map_or_else(|| props.value.to_string(), |draft| draft.text.clone());
    let enter = {
        let (draft, set, entered) = (draft.clone(), props.set.clone(), entered.clone());
        Callback::from(move |(text, is_repeat): (String, bool)| {
            let continues = entered
                .borrow()
                .as_ref()
                .is_some_and(|before| is_repeat || is_one_key_apart(before, &text));
            let problem = set
                .emit(Entry {
                    text: text.clone(),
                    continues,
                })
                .err();
            if problem.is_none() {
                entered.replace(Some(text.clone()));
                is_own_change.replace(true);
            }
            draft.set(Some(Draft { text, problem }));
        })
    };
    let oninput = enter.reform(|event: InputEvent| {
        (
            event.target_unchecked_into::<HtmlInputElement>().value(),
            false,
        )
    });
    let finish = {
        let draft = draft.clone();
        Callback::from(move |()| {
            entered.take();
            draft.set((*draft).clone().filter(|draft| draft.problem.is_some()));
        })
    };
    let number = props.value.parse::<f64>().ok().filter(|_| !props.is_text);
    let onkeydown = keys(number, enter, finish.clone(), sets(&draft, None));
    let problem = draft.as_ref().and_then(|draft| draft.problem.clone());
    let problem_id = AttrValue::from(format!("{id}-problem"));
    html! {
        <div class={classes!("field", props.is_text.then_some("text-field"))}>
            <label for={&id}>{&props.label}</label>
            <input {id} type="text" value={shown} placeholder={props.placeholder.clone()} autocomplete="off" spellcheck="false"
                role={(!props.is_text).then_some("spinbutton")} aria-valuenow={number.map(|number| number.to_string())}
                inputmode={(!props.is_text).then_some("decimal")}
                aria-invalid={problem.is_some().then_some("true")} aria-describedby={problem.is_some().then_some(&problem_id).cloned()}
                {oninput} {onkeydown} onblur={finish.reform(|_| ())} />
            if !props.unit.is_empty() { <span class="unit">{&props.unit}</span> }
            if let Some(problem) = problem { <p id={problem_id} class="problem" role="alert">{problem}</p> }
        </div>
    }
}

fn is_one_key_apart(before: &str, after: &str) -> bool {
    before.len().abs_diff(after.len()) == 1
        && (after.starts_with(before) || before.starts_with(after))
}

fn keys(
    number: Option<f64>,
    enter: Callback<(String, bool)>,
    finish: Callback<()>,
    discard: Callback<()>,
) -> Callback<KeyboardEvent> {
    Callback::from(
        move |event: KeyboardEvent| match (event.key().as_str(), number) {
            ("Enter", _) => finish.emit(()),
            ("Escape", _) => discard.emit(()),
            (key @ ("ArrowUp" | "ArrowDown"), Some(number)) => {
                event.prevent_default();
                let stepped = if key == "ArrowUp" {
                    number.floor() + 1.0
                } else {
                    number.ceil() - 1.0
                };
                enter.emit((stepped.to_string(), event.repeat()));
            }
            _ => {}
        },
    )
}
