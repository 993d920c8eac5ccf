//! Daemon, server and clients, each with the limit that it holds.

use blockwave_sim::console::{Client, Console, Context};
use blockwave_sim::text::{decimal, plural};
use yew::prelude::*;

use crate::ui::Icon;

pub fn view(console: &Console) -> Html {
    let daemon = console.daemon();
    let server = daemon.and_then(|daemon| daemon.server.as_ref());
    let is_stale = daemon
        .zip(server)
        .is_some_and(|(d, s)| d.default_percent != s.percent);
    let daemon_card = match daemon {
        None => absent("Daemon", "This shell finds no daemon, so there is no MPS."),
        Some(daemon) => holder(
            "Daemon".to_owned(),
            daemon.default_percent,
            if is_stale {
                "This default is only for the next server."
            } else {
                "A server copies this default when it starts."
            },
            is_stale,
        ),
    };
    let server_card = match server {
        None => absent(
            "Server",
            "No server is running. Under MPS, the first client starts one.",
        ),
        Some(server) => holder(
            format!("Server {}", server.pid),
            server.percent,
            "A client gets at most this when it starts.",
            false,
        ),
    };
    let gpu = console.gpu();
    let clients = console.clients().iter().rev();
    html! {
        <div class="console-chain">
            {daemon_card}{Icon::Right}{server_card}{Icon::Right}
            if console.clients().is_empty() {
                {absent("Clients", &format!("No client has run yet. {} has {}.", gpu.name, plural(gpu.sm_count, "SM")))}
            } else {
                <section class="card clients" aria-label="Clients" tabindex="0">
                    for client in clients { {client_rows(client, gpu.sm_count)} }
                </section>
            }
        </div>
    }
}

fn holder(name: String, percent: f64, meaning: &'static str, is_stale: bool) -> Html {
    html! {
        <section class={classes!("card", is_stale.then_some("waiting"))} aria-label={name.clone()}>
            <h3>{name}</h3>
            <p class="held">{decimal(percent, 1)}{"%"}</p>
            <p class="hint">{meaning}</p>
        </section>
    }
}

fn absent(name: &'static str, why: &str) -> Html {
    html!(<section class="card absent" aria-label={name}><h3>{name}</h3><p class="hint">{why}</p></section>)
}

fn client_rows(client: &Client, gpu_sms: u32) -> Html {
    let state = if client.is_running {
        "running"
    } else {
        "ended"
    };
    let own = match client.server_pid {
        Some(_) => format!("Uniform limit of {}%", decimal(client.limit.percent, 1)),
        None => "Without MPS".to_owned(),
    };
    html! {
        <div>
            <h3>{format!("Client {} ", client.pid)}<span class="hint">{state}</span></h3>
            {limit(own, &client.limit, gpu_sms)}
            for (context, number) in client.contexts.iter().zip(1..) {
                {limit(format!("Context {number}, {}", context.kind.label()), context, gpu_sms)}
            }
        </div>
    }
}

fn limit(name: String, context: &Context, gpu_sms: u32) -> Html {
    let width = format!(
        "{:.2}%",
        100.0 * f64::from(context.sm_count) / f64::from(gpu_sms)
    );
    html! {
        <p class="limit">
            <span>{name}</span>
            <svg aria-hidden="true">
                <rect width="100%" height="100%" rx="3" /><rect class="allowed" {width} height="100%" rx="3" />
            </svg>
            <span><strong>{context.sm_count}</strong>{format!(" of {}", plural(gpu_sms, "SM"))}</span>
        </p>
    }
}
