//! The stream queues at the playhead, with each kernel's reason for waiting.

use blockwave_sim::{Ps, Trace, explain};
use blockwave_state::Run;
use yew::prelude::*;

use crate::run::{Clock, use_clock_value};
use crate::ui::{section, sentence, swatch};

/// While playing, the list is brought up to date this many times in a run, so that it can be read.
const UPDATES_PER_RUN: Ps = 40;

#[derive(Properties, PartialEq)]
pub struct QueuesProps {
    pub run: Run,
    pub clock: Clock,
}

#[component]
pub fn Queues(QueuesProps { run, clock }: &QueuesProps) -> Html {
    let time_ps = use_clock_value(clock, |clock| {
        let step_ps = if clock.is_playing() {
            (clock.end_ps() / UPDATES_PER_RUN).max(1)
        } else {
            1
        };
        clock.time_ps() / step_ps * step_ps
    });
    let place = |index: &usize| (run.kernels()[*index].process, run.kernels()[*index].stream);
    let mut kernels = run.current_rounds(time_ps);
    kernels.sort_by_key(place);
    let stream = |kernels: &[usize]| {
        html! {
            <div class="queue">
                <h3>{stream_name(run, place(&kernels[0]))}</h3>
                <ol>
                    for index in kernels {
                        <li>
                            {swatch(run.kernels()[*index].source)}
                            <span>{sentence(&explain::kernel_state(run, *index, time_ps), None)}</span>
                        </li>
                    }
                </ol>
            </div>
        }
    };
    section(
        "Stream queues",
        html!(<div data-control="queues">{for kernels.chunk_by(|a, b| place(a) == place(b)).map(stream)}</div>),
    )
}

fn stream_name(trace: &Trace, (process, stream): (usize, u32)) -> String {
    let stream = if stream == 0 {
        "Default stream".to_owned()
    } else {
        format!("Stream {stream}")
    };
    if trace.processes().len() > 1 {
        format!("{}: {stream}", trace.processes()[process].name)
    } else {
        stream
    }
}
