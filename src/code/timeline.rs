//! The whole program along one time axis: the host's calls, the copies and the kernels.

use blockwave_host::MOST_LOGGED;
use blockwave_runtime::HOST_STEP_PS;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::text::{count, duration};
use blockwave_state::Shared;
use blockwave_state::work::Executed;
use blockwave_words::schedule::{costs, shares};
use yew::prelude::*;

use crate::run::ScheduleView;

#[derive(Properties, PartialEq)]
pub struct ProgramTimelineProps {
    pub executed: Shared<Executed>,
    #[prop_or_default]
    pub on_launch: Callback<usize>,
}

#[component]
pub fn ProgramTimeline(
    ProgramTimelineProps {
        executed,
        on_launch,
    }: &ProgramTimelineProps,
) -> Html {
    let shown = use_memo(executed.clone(), |executed| {
        let schedule = &executed.result.as_ref().ok()?.schedule;
        let span = schedule.busy_span();
        let summary = format!(
            "The GPU's work spans {}. {}",
            duration(span.end - span.start),
            shares(schedule)
        );
        Some((Shared::from((**schedule).clone()), summary))
    });
    let Some((schedule, summary)) = &*shown else {
        return Html::default();
    };
    let gpu = Gpu::from_spec(&executed.project.gpu).unwrap_or_default();
    html! {
        <div class="program-timeline">
            <p>{summary}</p>
            <ScheduleView schedule={schedule.clone()} {on_launch} />
            if schedule.is_cut { <p class="hint">{format!("Only the first {} calls and tasks are shown.", count(MOST_LOGGED as u64))}</p> }
            <p class="hint">
                {costs(&gpu)}
                {format!(" The host's own code counts {} for each simple step, which is only a rough guess. Events and clocks in your program read these same times.", duration(HOST_STEP_PS))}
            </p>
        </div>
    }
}
