//! The playground as a tab, with its scenario in the address.

use std::rc::Rc;

use blockwave_formats::scenario_file;
use blockwave_sim::Scenario;
use yew::prelude::*;

use super::Playground;
use super::examples::{ExampleGuide, drop_example_title};
use super::toolbar::Toolbar;
use crate::route::{Step, use_route};
use crate::run::{Clock, Run, check_usable};
use crate::ui::files::{self, Opened};
use crate::ui::{Notice, sets, stores};

#[component]
pub fn PlaygroundTab() -> Html {
    let route = use_route();
    let scenario = use_memo(route.link().scenario.clone(), |scenario| {
        scenario.clone().unwrap_or_default()
    });
    let pinned = use_memo(route.link().pinned.clone(), |pinned| {
        pinned.clone().map(Rc::new)
    });
    let problem = use_state_eq(|| None::<String>);
    let shown = use_state_eq(|| None::<(Run, Clock)>);
    let on_edit = {
        let (route, problem) = (route.clone(), problem.clone());
        Callback::from(move |(mut scenario, step)| {
            problem.set(None);
            drop_example_title(&mut scenario, &route);
            route.change(step, |link| link.scenario = Some(scenario));
        })
    };
    let on_open = {
        let (route, problem) = (route.clone(), problem.clone());
        Callback::from(move |files: Vec<Opened>| match read(&files) {
            Ok(scenario) => {
                problem.set(None);
                route.change(Step::New, |link| {
                    link.scenario = Some(scenario);
                    link.page.clear();
                });
            }
            Err(message) => problem.set(Some(message)),
        })
    };
    let (ondragover, ondrop) = files::drop_handlers(&on_open);
    let notice = html! {
        if let Some(message) = &*problem { <Notice on_dismiss={sets(&problem, None)}>{message}</Notice> }
    };
    html! {
        <div class="contents" {ondragover} {ondrop}>
            <Toolbar scenario={scenario.clone()} run={shown.as_ref().map(|(run, _)| run.clone())}
                {on_open} on_problem={stores(&problem).reform(Some)} />
            <Playground {scenario} pinned={(*pinned).clone()} {on_edit} {notice} aside={html!(<ExampleGuide />)} on_run={stores(&shown)} />
        </div>
    }
}

fn read(files: &[Opened]) -> Result<Scenario, String> {
    let [file] = files else {
        return Err("Open one scenario file at a time.".to_owned());
    };
    let read = || {
        let scenario =
            scenario_file::read(file.bytes.as_ref()?).map_err(|error| error.to_string())?;
        check_usable(&scenario).map(|()| scenario)
    };
    read().map_err(|cause: String| format!("{} can't be opened. {cause}", file.name))
}
