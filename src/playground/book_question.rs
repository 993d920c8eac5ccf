//! A book's occupancy question on an invented GPU, entered and answered in one dialog.

use blockwave_sim::Scenario;
use blockwave_sim::gpu::WARP_SIZE;
use blockwave_sim::occupancy::{Resource, occupancy, working};
use blockwave_sim::scenario::{Arithmetic, Kernel};
use blockwave_sim::text::{Sentence, percent, plural};
use blockwave_state::{Bench, Prepared};
use yew::prelude::*;

use super::controls::{gpu, resources};
use super::editor::{Draft, Editor};
use super::inspector::fit;
use crate::route::use_route;
use crate::ui::{Dialog, Field, Switch, parse, section, sentence};

const TITLE: &str = "Answer a book's occupancy question";

/// Far above any GPU's limit, and small enough for a product of two.
const MOST_TYPED: u32 = u16::MAX as u32;

/// As a context, it opens the dialog.
#[derive(Clone, PartialEq)]
pub struct OpenBookQuestion(pub Callback<MouseEvent>);

#[derive(Properties, PartialEq)]
pub struct ButtonProps {
    #[prop_or_default]
    pub class: Classes,
    /// An icon.
    #[prop_or_default]
    pub children: Html,
}

/// Shows only where there is a dialog to open.
#[component]
pub fn BookQuestionButton(props: &ButtonProps) -> Html {
    let open = use_context::<OpenBookQuestion>();
    html!(if let Some(OpenBookQuestion(onclick)) = open { <button type="button" class={props.class.clone()} {onclick}>{props.children.clone()}{TITLE}</button> })
}

#[derive(Properties, PartialEq)]
pub struct BookQuestionProps {
    /// What the playground has now.
    pub scenario: Prepared,
    pub is_open: bool,
    pub on_close: Callback<()>,
}

#[component]
pub fn BookQuestion(props: &BookQuestionProps) -> Html {
    let route = use_route();
    let draft = use_state(|| Draft {
        now: Scenario {
            arithmetic: Arithmetic::Textbook,
            ..Scenario::default()
        }
        .into(),
        before_edit: None,
    });
    let is_per_thread = use_state_eq(|| false);
    let editor = Editor::of_draft(draft, route.clone());
    let run = {
        let (editor, playground, on_close) = (
            editor.clone(),
            props.scenario.clone(),
            props.on_close.clone(),
        );
        move |_| {
            let playground = Editor::new(
                playground.clone(),
                &Bench::default(),
                route.clone(),
                Callback::noop(),
            );
            let replace = playground.replaces("The book's question has replaced your run.");
            if replace.emit(in_two_waves(&editor)).is_ok() {
                on_close.emit(());
            }
        }
    };
    html! {
        <Dialog title={TITLE} class="wide" is_open={props.is_open} on_close={props.on_close.clone()}>
            <div class="book-question">
                {section("One SM (streaming multiprocessor)", html!(<>{warps(&editor)}{gpu::sm_limits(&editor)}</>))}
                {section("The kernel", kernel(&editor, &is_per_thread))}
                <div>
                    <p class="book-answer" aria-live="polite">{sentence(&answer(&editor), None)}</p>
                    {fit::view(&editor, Html::default())}
                </div>
            </div>
            <footer><button type="button" class="primary" onclick={run}>{"Run it in the playground"}</button></footer>
        </Dialog>
    }
}

/// Some books give an SM's warps, and others its threads.
fn warps(editor: &Editor) -> Html {
    let set = editor.set(|scenario, text| {
        let warps = parse::optional(text, |text| parse::whole(text, 1..=MOST_TYPED))?;
        scenario.gpu.threads_per_sm = warps.map(|warps| warps * WARP_SIZE);
        Ok(())
    });
    let warps = editor.gpu.limits.warps_per_sm().to_string();
    let typed = editor.scenario.gpu.threads_per_sm.map(|_| warps.clone());
    html!(<Field label="Warps per SM" value={typed.unwrap_or_default()} placeholder={warps} {set} />)
}

fn kernel(editor: &Editor, is_per_thread: &UseStateHandle<bool>) -> Html {
    let (needs, per_thread) = (editor.kernel().needs(), **is_per_thread);
    let set_threads = editor.set_kernel(move |kernel, text| {
        let threads = parse::shape(text)?;
        let count = parse::whole(&threads.count().to_string(), 1..=MOST_TYPED)?;
        if per_thread {
            kernel.shared_bytes = bytes_per_thread(kernel).saturating_mul(count);
        }
        kernel.threads = u64::from(count).into();
        Ok(())
    });
    let set_bytes = editor.set_kernel(|kernel, text| {
        kernel.shared_bytes = parse::bytes(text)?.saturating_mul(kernel.needs().threads);
        Ok(())
    });
    // The number in the field stays, and changes its meaning.
    let mut switched = (*editor.scenario).clone();
    switched.kernels[0].shared_bytes = match per_thread {
        true => bytes_per_thread(editor.kernel()),
        false => needs.shared_bytes.saturating_mul(needs.threads),
    };
    let is_per_thread = is_per_thread.setter();
    let on_switch = editor
        .opens(switched)
        .reform(move |is_on| is_per_thread.set(is_on));
    html! {
        <>
            <Field label="Threads per block" value={needs.threads.to_string()} set={set_threads} has_letters=true />
            {resources::registers(editor)}
            if per_thread {
                <Field label="Shared bytes per thread" value={bytes_per_thread(editor.kernel()).to_string()} set={set_bytes} has_letters=true />
            } else {
                {resources::shared_bytes(editor)}
            }
            <Switch label="Shared memory is given per thread" is_on={per_thread} {on_switch} />
            {resources::arithmetic(editor)}
        </>
    }
}

fn bytes_per_thread(kernel: &Kernel) -> u32 {
    kernel.shared_bytes / kernel.needs().threads
}

fn answer(editor: &Editor) -> Sentence {
    let (gpu, needs, arithmetic) = (
        &editor.gpu,
        editor.kernel().needs(),
        editor.scenario.arithmetic,
    );
    let fit = occupancy(gpu, &needs, arithmetic);
    if fit.blocks_per_sm == 0 {
        let resource = fit.limiters().first().copied().unwrap_or(Resource::Warps);
        let why = working(gpu, &needs, arithmetic, resource);
        return Sentence::default()
            .strong("No block fits.")
            .text(format!(" {why}"));
    }
    Sentence::new("An SM holds ")
        .strong(plural(fit.blocks_per_sm, "block"))
        .text(format!(
            " at a time, with {}. It is limited by ",
            plural(fit.blocks_per_sm * needs.threads, "thread")
        ))
        .strong(fit.limiters_in_words())
        .text(". The occupancy is ")
        .strong(percent(fit.share))
        .text(".")
}

fn in_two_waves(editor: &Editor) -> Scenario {
    let mut scenario = (*editor.scenario).clone();
    let fit = occupancy(&editor.gpu, &editor.kernel().needs(), scenario.arithmetic);
    let wave = fit.blocks_per_sm.max(1) * editor.gpu.sm_count;
    scenario.kernels[0].set_blocks(u64::from(2 * wave).into());
    scenario
}
