//! Ready scenarios, by the question that they answer.

use blockwave_formats::examples::{Example, QUESTIONS};
use blockwave_sim::Scenario;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::measured::starting_works;
use blockwave_sim::scenario::{GpuSpec, Work};
use blockwave_state::{Action, Prepared};
use yew::prelude::*;

use super::book_question::BookQuestionButton;
use crate::route::use_route;
use crate::ui::{Icon, Menu};

/// The one on which they were timed.
const REAL_KERNELS_GPU: &str = "h100-sxm";

const CONSOLE_QUESTION: &str = "I set 25%, so why do I still see 80 SMs?";

#[component]
pub fn ExamplesMenu() -> Html {
    let route = use_route();
    let start_over = route.does(Action::OpenRuns {
        scenario: Prepared::default(),
        pinned: None,
    });
    let open_console = route.does(Action::OpenConsole(Prepared::from(Scenario {
        gpu: v100(),
        ..Scenario::default()
    })));
    html! {
        <Menu label="Examples">
            <button type="button" onclick={start_over}>{"The opening run: three waves"}</button>
            <BookQuestionButton />
            <h2>{"Real kernels"}</h2>
            for work in real_kernels() { <button type="button" onclick={route.does(opens_kernel(work.clone()))}>{work.label()}</button> }
            <h2>{"Questions"}</h2>
            for question in QUESTIONS {
                <button type="button" onclick={route.does(Action::OpenExample(&question.examples[0]))}>{question.text}</button>
            }
            <button type="button" onclick={open_console}>{CONSOLE_QUESTION}</button>
        </Menu>
    }
}

#[derive(Properties, PartialEq)]
pub struct ExampleGuideProps {
    pub example: &'static Example,
}

/// What to look for in the open example, and the other runs that answer its question.
#[component]
pub fn ExampleGuide(props: &ExampleGuideProps) -> Html {
    let route = use_route();
    let found = use_memo(props.example, |example| {
        let question = (QUESTIONS.iter()).find(|question| question.examples.contains(example))?;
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
    let entry = |(example, scenario): (&'static Example, &Scenario)| {
        let is_shown = props.example == example;
        let is_changed = route.place.scenario.as_deref() != Some(scenario);
        html! {
            <li>
                <button type="button" class="link" aria-current={is_shown.then_some("true")} onclick={route.does(Action::OpenExample(example))}>
                    {scenario.title.as_deref().unwrap_or(example.id)}
                </button>
                if is_shown { <p class="hint">if is_changed { <strong>{"Before your changes: "}</strong> }{example.point()}</p> }
            </li>
        }
    };
    html! {
        <section class="guide" aria-label="Example">
            <h2>{question.text}</h2>
            {Icon::Close.button("Close the example", route.does(Action::CloseExample))}
            <ol>{for question.examples.iter().zip(scenarios).map(entry)}</ol>
        </section>
    }
}

fn real_kernels() -> impl Iterator<Item = Work> {
    let works =
        starting_works(&Gpu::preset(REAL_KERNELS_GPU).unwrap_or_default(), 1 << 20).into_iter();
    works.filter(|work| !matches!(work, Work::Empty {} | Work::Custom(_)))
}

fn opens_kernel(work: Work) -> Action {
    let mut scenario = Scenario::default();
    scenario.gpu.preset = Some(REAL_KERNELS_GPU.to_owned());
    scenario.kernels[0].set_work(work);
    Action::OpenScenario(scenario.into())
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
