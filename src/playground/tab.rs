//! The playground as a tab, with its scenario in the address.

use blockwave_formats::examples::Example;
use blockwave_formats::{link, profiled, scenario_file};
use blockwave_state::{Action, Prepared};
use yew::prelude::*;

use super::book_question::{BookQuestion, OpenBookQuestion};
use super::examples::ExampleGuide;
use super::run_export::RunExport;
use super::toolbar::Toolbar;
use super::{Layout, Playground, use_playing};
use crate::code;
use crate::route::use_route;
use crate::run::Reveal;
use crate::ui::files::{self, Opened};
use crate::ui::{Notice, sets, stores};

#[derive(Properties, PartialEq)]
pub struct PlaygroundTabProps {
    pub example: Option<&'static Example>,
    /// Items for the toolbar's menu, and the dialog that they open.
    pub present_items: Html,
    pub present_dialog: Html,
}

#[component]
pub fn PlaygroundTab(props: &PlaygroundTabProps) -> Html {
    let route = use_route();
    let place = &route.place;
    let playing = use_playing(
        place.scenario.clone().unwrap_or_default(),
        place.pinned.clone(),
        Reveal::All,
    );
    let problem = use_state_eq(|| None::<String>);
    let on_open = {
        let (route, problem) = (route.clone(), problem.clone());
        Callback::from(move |files: Vec<Opened>| {
            if let Some(program) = code::program_in(&files) {
                return problem.set(program.map(|it| route.act(code::opens(it))).err());
            }
            let opened = files::read_one(&files, "scenario", read);
            let open = |it| match it {
                // A link can hold more than a scenario, and opens as if it had been followed.
                Content::Link(fragment) => {
                    drop(gloo::utils::window().location().set_hash(&fragment))
                }
                Content::Scenario(scenario) => route.act(Action::OpenScenario(scenario)),
            };
            problem.set(opened.map(open).err());
        })
    };
    let (ondragover, ondrop) = files::drop_handlers(&on_open);
    let order = use_state_eq(|| None);
    let notice = html! {<>
            if let Some(wanted) = (*order).clone() { <RunExport order={wanted} on_end={sets(&order, None)} /> }
            if let Some(message) = &*problem { <Notice on_dismiss={sets(&problem, None)}>{message}</Notice> }
    </>    };
    let is_asking = use_state_eq(|| false);
    let open_question = use_memo((), |()| OpenBookQuestion(sets(&is_asking, true)));
    html! {
        <div class="contents" {ondragover} {ondrop}>
            <BookQuestion scenario={playing.scenario.clone()} is_open={*is_asking} on_close={sets(&is_asking, false)} />
            <ContextProvider<OpenBookQuestion> context={(*open_question).clone()}>
                <Toolbar scenario={playing.scenario.clone()} run={playing.outcome.current().cloned()}
                    {on_open} on_export={stores(&order).reform(Some)} on_problem={stores(&problem).reform(Some)} present_items={props.present_items.clone()}>{props.present_dialog.clone()}</Toolbar>
                <Playground {playing} on_edit={sets(&problem, None)} {notice} layout={Layout::Calm} aside={props.example.map(|example| html!(<ExampleGuide {example} />))} />
            </ContextProvider<OpenBookQuestion>>
        </div>
    }
}

enum Content {
    Link(String),
    Scenario(Prepared),
}

fn read(bytes: &[u8]) -> Result<Content, String> {
    if let Some(fragment) = link::in_file(bytes) {
        // A bad link must not take the present run off the screen.
        link::read(&fragment).map_err(|error| error.to_string())?;
        return Ok(Content::Link(fragment));
    }
    if profiled::is_trace(bytes) {
        return Err("It is a profiler's trace. Open it in the Real hardware tab.".to_owned());
    }
    let scenario = scenario_file::read(bytes).map_err(|error| error.to_string())?;
    let scenario = Prepared::checked(scenario).map_err(|error| error.to_string())?;
    Ok(Content::Scenario(scenario))
}
