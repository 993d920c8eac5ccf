//! Ready scenarios, by the question that they answer.

use blockwave_formats::examples::{self, Example, QUESTIONS};
use blockwave_sim::Scenario;
use blockwave_sim::scenario::GpuSpec;
use yew::prelude::*;

use crate::route::{Route, Step, use_route};
use crate::ui::{Icon, Menu};

/// The link's key for the example that the scenario started from.
const KEY: &str = "example";

const CONSOLE_QUESTION: &str = "I set 25%, so why do I still see 80 SMs?";

#[component]
pub fn ExamplesMenu() -> Html {
    let route = use_route();
    let start_over = {
        let route = route.clone();
        move |_| route.open_in_playground(Scenario::default())
    };
    let open_console = {
        let route = route.clone();
        move |_| {
            route.change(Step::New, |link| {
                link.scenario = Some(Scenario {
                    gpu: v100(),
                    ..Scenario::default()
                });
                link.page = [("panel".to_owned(), "mps".to_owned())].into();
            });
        }
    };
    html! {
        <Menu label="Examples">
            <button type="button" onclick={start_over}>{"The opening run: three waves"}</button>
            <h2>{"Questions"}</h2>
            for question in QUESTIONS {
                <button type="button" onclick={opens(&route, &question.examples[0])}>{question.text}</button>
            }
            <button type="button" onclick={open_console}>{CONSOLE_QUESTION}</button>
        </Menu>
    }
}

/// What to look for in the open example, and the other runs that answer its question.
#[component]
pub fn ExampleGuide() -> Html {
    let route = use_route();
    let found = use_memo(route.page(KEY).map(str::to_owned), |id| {
        let question = QUESTIONS.iter().find(|question| {
            question
                .examples
                .iter()
                .any(|example| Some(example.id) == id.as_deref())
        })?;
        Some((
            question,
            question
                .examples
                .iter()
                .map(scenario_of)
                .collect::<Vec<_>>(),
        ))
    });
    let Some((question, scenarios)) = &*found else {
        return Html::default();
    };
    let close = {
        let route = route.clone();
        move |_| route.change(Step::New, |link| drop(link.page.remove(KEY)))
    };
    let entry = |(example, scenario): (&'static Example, &Scenario)| {
        let is_shown = route.page(KEY) == Some(example.id);
        let is_changed = route.link().scenario.as_ref() != Some(scenario);
        html! {
            <li>
                <button type="button" class="link" aria-current={is_shown.then_some("true")} onclick={opens(&route, example)}>
                    {scenario.title.as_deref().unwrap_or(example.id)}
                </button>
                if is_shown { <p class="hint">if is_changed { <strong>{"Before your changes: "}</strong> }{example.point()}</p> }
            </li>
        }
    };
    html! {
        <section class="guide" aria-label="Example">
            <h2>{question.text}</h2>
            {Icon::Close.button("Close the example", close)}
            <ol>{for question.examples.iter().zip(scenarios).map(entry)}</ol>
        </section>
    }
}

/// An example's title describes it as it came, so it goes with the first edit.
pub fn drop_example_title(scenario: &mut Scenario, route: &Route) {
    let example = route
        .page(KEY)
        .and_then(examples::find)
        .filter(|_| scenario.title.is_some());
    if example.is_some_and(|example| scenario_of(example).title == scenario.title) {
        scenario.title = None;
    }
}

fn opens(route: &Route, example: &'static Example) -> Callback<MouseEvent> {
    let route = route.clone();
    Callback::from(move |_| {
        route.change(Step::New, |link| {
            link.scenario = Some(scenario_of(example));
            link.page.insert(KEY.to_owned(), example.id.to_owned());
        });
    })
}

fn v100() -> GpuSpec {
    GpuSpec {
        preset: Some("v100".to_owned()),
        ..GpuSpec::default()
    }
}

fn scenario_of(example: &Example) -> Scenario {
    example
        .scenario()
        .expect("the built-in examples are tested")
}
