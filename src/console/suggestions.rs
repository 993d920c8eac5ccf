//! Commands to click. The buttons keep their places as the state changes, so focus is never lost.

use blockwave_sim::console::{Console, PER_CONTEXT_VARIABLE, PERCENT_VARIABLE};
use yew::prelude::*;

use crate::ui::section;

pub(super) const START_DAEMON: &str = "nvidia-cuda-mps-control -d";
pub(super) const SET_DEFAULT: &str = "set_default_active_thread_percentage 25";
pub(super) const RUN_CLIENT: &str = "./a.out";

pub fn view(console: &Console, on_enter: &Callback<String>) -> Html {
    let server = console.daemon().and_then(|daemon| daemon.server.as_ref());
    let pid = server.map_or("PID".to_owned(), |server| server.pid.to_string());
    // One more than a quarter is seldom whole TPCs, so it shows the rounding.
    let sms = console.gpu().sm_count / 4 + 1;
    let control = [
        match console.daemon() {
            None => ("Start the daemon", START_DAEMON.to_owned()),
            Some(_) => ("End the daemon", "quit".to_owned()),
        },
        ("Set the default", SET_DEFAULT.to_owned()),
        ("List servers", "get_server_list".to_owned()),
        (
            "Change the server",
            format!("set_active_thread_percentage {pid} 50"),
        ),
        ("End the server", format!("shutdown_server {pid}")),
    ];
    let clients = [
        ("Plain", RUN_CLIENT.to_owned()),
        (
            "Uniform limit",
            format!("{PERCENT_VARIABLE}=25 {RUN_CLIENT}"),
        ),
        (
            "Per-context limit",
            format!("{PER_CONTEXT_VARIABLE}=1 {RUN_CLIENT} --context-percent 15"),
        ),
        (
            "Programmatic limit",
            format!("{RUN_CLIENT} --context-sms {sms}"),
        ),
        ("Stay running", format!("{RUN_CLIENT} &")),
    ];
    let buttons = |commands: [(&'static str, String); 5]| {
        let button = |(purpose, command): (&'static str, String)| {
            let code = html!(<code>{&command}</code>);
            html!(<button type="button" onclick={on_enter.reform(move |_| command.clone())}><span>{purpose}</span>{" "}{code}</button>)
        };
        commands.into_iter().map(button).collect()
    };
    html! {
        <div class="console-commands">
            {section("Control MPS", buttons(control))}
            {section("Run a client", buttons(clients))}
        </div>
    }
}
