//! What holds a kernel with work back: each limit, its working, and the constants behind it.

use blockwave_scenario::host::has_host;
use blockwave_sim::Trace;
use blockwave_sim::text::duration;
use blockwave_sim::work::{self, Term};
use yew::prelude::*;

use crate::ui::{bar, section, sentence, table};

/// Limits further down the list are too far off to matter, and stay in the working.
const MOST_BARS: usize = 4;

/// For the scenario's kernel at `source`. Nothing for timed blocks.
pub fn view(trace: &Trace, source: usize) -> Html {
    let kernel = trace.kernels().iter().position(|run| run.source == source);
    let analysis = kernel.and_then(|kernel| work::analyse(trace, kernel));
    let work = trace
        .scenario()
        .kernels
        .get(source)
        .and_then(|kernel| kernel.work.as_ref());
    let (Some(analysis), Some(work)) = (analysis, work) else {
        return Html::default();
    };
    let [longest, others @ ..] = &analysis.terms[..] else {
        return Html::default();
    };
    let row = |term: &Term| {
        let share = term.time_ps as f64 / longest.time_ps as f64;
        bar(
            term.bottleneck.label(),
            share,
            duration(term.time_ps),
            term.time_ps == longest.time_ps,
        )
    };
    let constants = work::constants_with_bases(trace.gpu(), work).into_iter();
    let constants = constants
        .map(|(constant, basis)| vec![constant.name.to_owned(), constant.value, basis.to_string()]);
    let body = html! {
        <div class="bottleneck" data-control="bottleneck">
            <p>{sentence(&analysis.sentence, None)}</p>
            <p class="hint">{"Each bar shows the time that the kernel would take with only that limit."}</p>
            {for analysis.terms.iter().take(MOST_BARS).map(row)}
            <p class="hint">{&longest.working}</p>
            <details>
                <summary>{"The other limits"}</summary>
                <div class="fold">
                    <p class="hint">{analysis.rule}</p>
                    for term in others { <p class="hint"><strong>{term.bottleneck.label()}{". "}</strong>{&term.working}</p> }
                </div>
            </details>
            <details>
                <summary>{"The model's constants"}</summary>
                {table(&["Constant", "Value", "Grade"], constants)}
            </details>
            <p class="hint">{work::calibration(trace.gpu())}</p>
        </div>
    };
    match has_host(trace.scenario()) {
        true => section("What sets the kernel's own time?", body),
        false => section("What sets the time?", body),
    }
}
