//! The stream queues at the playhead, with each kernel's reason for waiting.

use blockwave_scene::Cue;
use blockwave_scene::reel::kernel_lines;
use blockwave_sim::text::Sentence;
use blockwave_sim::{Ps, Trace};
use blockwave_state::Run;
use yew::prelude::*;

use crate::run::{Clock, use_clock_value};
use crate::ui::{section, sentence, swatch};

/// While a large run plays, the list is brought up to date this many times, so that it can be read.
const UPDATES_PER_RUN: Ps = 40;

#[derive(Properties, PartialEq)]
pub struct QueuesProps {
    pub run: Run,
    pub clock: Clock,
}

#[component]
pub fn Queues(QueuesProps { run, clock }: &QueuesProps) -> Html {
    let mut lines = use_clock_value(clock, {
        let run = run.clone();
        move |clock| kernel_lines(&run, readable_cue(clock))
    });
    let place = |(index, _): &(usize, Sentence)| {
        (run.kernels()[*index].process, run.kernels()[*index].stream)
    };
    lines.sort_by_key(place);
    let stream = |kernels: &[(usize, Sentence)]| {
        html! {
            <div class="queue">
                <h3>{stream_name(run, place(&kernels[0]))}</h3>
                <ol>
                    for (index, line) in kernels {
                        <li>
                            {swatch(run.kernels()[*index].source)}
                            <span>{sentence(line, None)}</span>
                        </li>
                    }
                </ol>
            </div>
        }
    };
    section(
        "Stream queues",
        html!(<div data-control="queues">{for lines.chunk_by(|a, b| place(a) == place(b)).map(stream)}</div>),
    )
}

fn readable_cue(clock: &Clock) -> Cue {
    let step_ps = (clock.end_ps() / UPDATES_PER_RUN).max(1);
    match clock.is_playing() && !clock.deals() {
        true => Cue::at(clock.time_ps() / step_ps * step_ps),
        false => clock.playhead().cue(),
    }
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
