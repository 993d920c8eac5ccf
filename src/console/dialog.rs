//! The console over the playground, which can then run the clients that were launched in it.

use blockwave_sim::Scenario;
use blockwave_sim::console::Console;
use blockwave_sim::scenario::Kernel;
use blockwave_state::{Action, Prepared};
use yew::prelude::*;

use super::MpsConsole;
use crate::route::use_route;
use crate::ui::{Dialog, Icon, Notice, sets};

#[derive(Properties, PartialEq)]
pub struct ConsoleDialogProps {
    pub scenario: Prepared,
    /// What each client launches.
    pub kernel: Kernel,
    /// Takes a scenario, or says why it can't be run.
    pub on_scenario: Callback<Scenario, Result<(), String>>,
}

#[component]
pub fn ConsoleDialog(props: &ConsoleDialogProps) -> Html {
    let route = use_route();
    let is_open = use_state_eq(|| false);
    let refusal = use_state(|| None::<(Scenario, String)>);
    use_effect_with(route.place.wants_console, {
        let is_open = is_open.clone();
        move |is_asked_for| {
            if *is_asked_for {
                is_open.set(true);
                route.act(Action::ConsoleOpened);
            }
        }
    });
    let watch = {
        let (on_scenario, is_open, refusal) =
            (props.on_scenario.clone(), is_open.clone(), refusal.clone());
        Callback::from(
            move |clients: Scenario| match on_scenario.emit(clients.clone()) {
                Ok(()) => is_open.set(false),
                Err(problem) => refusal.set(Some((clients, problem))),
            },
        )
    };
    let footer = {
        let (base, kernel) = (props.scenario.clone(), props.kernel.clone());
        let close = sets(&is_open, false);
        Callback::from(move |console: Console| {
            let clients = console.scenario(&kernel).map(|clients| Scenario {
                scheduler: base.scheduler,
                arithmetic: base.arithmetic,
                seed: base.seed,
                ..clients
            });
            let refusal = refusal
                .as_ref()
                .filter(|(refused, _)| Some(refused) == clients.as_ref());
            footer(clients, refusal.map(|(_, problem)| problem), &watch, &close)
        })
    };
    html! {
        <>
            <button type="button" class="link" data-control="console" onclick={sets(&is_open, true)}>{Icon::Right}{"Open the MPS console"}</button>
            <Dialog title="MPS console" class="wide" is_open={*is_open} on_close={sets(&is_open, false)}>
                <MpsConsole gpu={props.scenario.gpu.clone()} footer={Some(footer)} />
            </Dialog>
        </>
    }
}

fn footer(
    clients: Option<Scenario>,
    problem: Option<&String>,
    watch: &Callback<Scenario>,
    close: &Callback<MouseEvent>,
) -> Html {
    html! {
        <>
            if let Some(problem) = problem { <Notice>{problem}</Notice> }
            <footer>
                <p class="hint">{"Each client launches the playground's chosen kernel. “Measured” means recorded on an H100."}</p>
                <button type="button" onclick={close}>{"Back to the playground"}</button>
                if let Some(clients) = clients {
                    <button type="button" class="primary" onclick={watch.reform(move |_| clients.clone())}>{"Watch it run"}</button>
                }
            </footer>
        </>
    }
}
