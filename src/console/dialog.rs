//! The console over the playground, which runs the clients that are launched in it.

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
    let launch = use_state_eq(|| None::<Result<(), String>>);
    use_effect_with(route.place.wants_console, {
        let is_open = is_open.clone();
        move |is_asked_for| {
            if *is_asked_for {
                is_open.set(true);
                route.act(Action::ConsoleOpened);
            }
        }
    });
    let on_launch = {
        let (base, kernel) = (props.scenario.clone(), props.kernel.clone());
        let (on_scenario, launch) = (props.on_scenario.clone(), launch.clone());
        move |console: Console| {
            let scenario = console.scenario(&kernel).map(|clients| Scenario {
                scheduler: base.scheduler,
                arithmetic: base.arithmetic,
                seed: base.seed,
                ..clients
            });
            launch.set(scenario.map(|scenario| on_scenario.emit(scenario)));
        }
    };
    html! {
        <>
            <button type="button" class="link" data-control="console" onclick={sets(&is_open, true)}>{Icon::Right}{"Open the MPS console"}</button>
            <Dialog title="MPS console" class="wide" is_open={*is_open} on_close={sets(&is_open, false)}>
                <MpsConsole gpu={props.scenario.gpu.clone()} {on_launch} />
                if let Some(Err(problem)) = &*launch { <Notice>{problem}</Notice> }
                <footer>
                    <p class="hint">{"Each client runs the playground's kernel on its GPU. “Measured” means recorded on an H100."}</p>
                    <button type="button" class={classes!(launch.is_some().then_some("primary"))} onclick={sets(&is_open, false)}>
                        {if launch.is_some() { "Watch it run" } else { "Back to the playground" }}
                    </button>
                </footer>
            </Dialog>
        </>
    }
}
