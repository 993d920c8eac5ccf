//! "Paste from your CUDA tools": one box whose pastes add up to a scenario.

mod draft;
mod findings;
mod text_box;
mod values;

use std::rc::Rc;

use blockwave_formats::paste::{Field, UNDERSTOOD};
use blockwave_sim::Scenario;
use blockwave_sim::gpu::Gpu;
use blockwave_state::work::Pasting;
use blockwave_state::{Prepared, Shared};
use yew::prelude::*;

use self::draft::{Change, Draft};
use self::findings::Findings;
use self::text_box::TextBox;
use crate::ui::{Dialog, Icon, sets};
use crate::work::use_job;

const TITLE: &str = "Paste from your CUDA tools";

#[derive(Properties, PartialEq)]
pub struct PasteDialogProps {
    /// What the playground has now.
    pub scenario: Prepared,
    pub gpu: Rc<Gpu>,
    /// The kernel that the pasted one replaces.
    pub index: usize,
    /// Takes a scenario, or says why it can't be run.
    pub on_scenario: Callback<Scenario, Result<(), String>>,
}

#[component]
pub fn PasteDialog(props: &PasteDialogProps) -> Html {
    let is_open = use_state_eq(|| false);
    let text = use_state(Shared::<AttrValue>::default);
    let draft = use_reducer(Draft::default);
    let problem = use_state_eq(|| None::<String>);
    let on_change = {
        let (draft, problem) = (draft.dispatcher(), problem.setter());
        Callback::from(move |change| {
            problem.set(None);
            draft.dispatch(change);
        })
    };
    let on_text = {
        let (text, problem) = (text.setter(), problem.setter());
        Callback::from(move |new: Result<String, String>| match new {
            Ok(new) => text.set(AttrValue::from(new).into()),
            Err(message) => problem.set(Some(message)),
        })
    };
    let job = use_job((*text).clone(), |text, _| {
        (!text.trim().is_empty()).then(|| Pasting::new(text))
    });
    let outcome = job.as_ref().and_then(|job| job.work().outcome());
    use_effect_with((job.is_some(), outcome.clone()), {
        let on_change = on_change.clone();
        move |(has_text, outcome)| match outcome {
            Some(Ok(pasted)) => on_change.emit(Change::Read(Some(pasted.clone()))),
            None if !has_text => on_change.emit(Change::Read(None)),
            _ => {}
        }
    });
    let progress = job.and_then(|job| job.progress());
    let reading = match (outcome, progress) {
        (Some(Ok(pasted)), _) => {
            let gpu = draft.setup.get(Field::Capability).text.parse().ok();
            html!(<Findings {pasted} {gpu} on_change={on_change.clone()} />)
        }
        (Some(Err(problem)), _) => html!(<p class="problem">{problem}</p>),
        (None, Some(progress)) => html! {
            <p class="hint">{"Reading… To stop, clear the box. "}<progress value={progress.to_string()} aria-label="Reading" /></p>
        },
        (None, None) => html! {
            <p class="hint">{format!("Paste {UNDERSTOOD}. You can paste several times: one text may give the GPU, and another the registers. Nothing leaves this page.")}</p>
        },
    };

    let kernel = &props.scenario.kernels[props.index];
    let open = on_change.reform({
        let (is_open, kernel) = (is_open.clone(), kernel.clone());
        move |_| {
            is_open.set(true);
            Change::Open(kernel.clone())
        }
    });
    let fill = on_change.reform({
        let (gpu, kernel) = (props.gpu.clone(), kernel.clone());
        move |_| Change::FillMissing(gpu.clone(), kernel.clone())
    });
    let restart = on_change.reform({
        let (text, kernel) = (text.clone(), kernel.clone());
        move |_| {
            text.set(Shared::default());
            Change::Restart(kernel.clone())
        }
    });
    let run = {
        let (draft, problem, is_open) = (draft.clone(), problem.clone(), is_open.clone());
        let (before, index) = (props.scenario.clone(), props.index);
        let on_scenario = props.on_scenario.clone();
        move |_| {
            let ran = (draft.applied_to(&before, index)).and_then(|after| on_scenario.emit(after));
            is_open.set(ran.is_err());
            problem.set(ran.err());
        }
    };
    html! {
        <>
            <button type="button" class="link" data-control="paste" onclick={open}>{Icon::Plus}{TITLE}</button>
            <Dialog title={TITLE} class="wide" is_open={*is_open} on_close={sets(&is_open, false)}>
                <div class="paste">
                    <div>
                        <TextBox text={(**text).clone()} {on_text} />
                        {values::undo(&draft, &on_change)}
                        <div aria-live="polite">{reading}</div>
                    </div>
                    {values::fields(&draft.setup, &on_change, fill)}
                    {values::comparison(&draft.setup)}
                </div>
                <footer>
                    if let Some(problem) = &*problem { <p class="problem" role="alert">{problem}</p> }
                    <button type="button" onclick={restart}>{"Start again"}</button>
                    <button type="button" class="primary" onclick={run} disabled={progress.is_some()}>{"Run it in the playground"}</button>
                </footer>
            </Dialog>
        </>
    }
}
