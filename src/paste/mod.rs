//! "Paste from your CUDA tools": one box whose pastes add up to a scenario.

mod findings;
mod values;

use std::rc::Rc;

use blockwave_formats::encoding;
use blockwave_formats::paste::{self, Field, Paste, Setup, UNDERSTOOD};
use blockwave_sim::Scenario;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::scenario::Kernel;
use web_sys::HtmlTextAreaElement;
use yew::prelude::*;

use self::findings::Findings;
use crate::ui::files::{self, FileButton, Opened};
use crate::ui::{Dialog, Icon, sets, stores};

const EXAMPLE: &str = "\
ptxas info    : Compiling entry function '_Z6reducePKfPfi' for 'sm_75'
ptxas info    : Used 37 registers, used 1 barriers, 20480 bytes smem

Device 0: \"Tesla T4\"
  CUDA Capability Major/Minor version number:    7.5
  (040) Multiprocessors, (064) CUDA Cores/MP:    2560 CUDA Cores

const int n = 100000;
reduce<<<(n + 255) / 256, 256>>>(in, out, n);";

#[derive(Properties, PartialEq)]
pub struct PasteDialogProps {
    /// With `kernel`, what the playground has now: it can fill in for what no paste gave.
    pub gpu: Rc<Gpu>,
    pub kernel: Kernel,
    /// Takes a scenario, or says why it can't be run.
    pub on_scenario: Callback<Scenario, Result<(), String>>,
}

/// The text in the box, and what was found in it. An empty box has no reading.
#[derive(Clone, Default)]
struct Entered {
    text: String,
    reading: Option<Result<Rc<Paste>, String>>,
}

#[component]
pub fn PasteDialog(props: &PasteDialogProps) -> Html {
    let is_open = use_state_eq(|| false);
    let entered = use_state(Entered::default);
    let setup = use_state(fresh_setup);
    let problem = use_state_eq(|| None::<String>);
    let on_setup = {
        let (setup, problem) = (stores(&setup), problem.clone());
        Callback::from(move |changed| {
            problem.set(None);
            setup.emit(changed);
        })
    };
    let on_text = {
        let (entered, setup, on_setup) = (entered.clone(), setup.clone(), on_setup.clone());
        Callback::from(move |text: Result<String, String>| {
            let new = Entered::read(text);
            if let Some(Ok(paste)) = &new.reading {
                let mut setup = (*setup).clone();
                paste
                    .undisputed_devices()
                    .for_each(|device| setup.take_device(device));
                paste
                    .undisputed_kernels()
                    .for_each(|kernel| setup.take_kernel(kernel));
                on_setup.emit(setup);
            }
            entered.set(new);
        })
    };
    let run = {
        let (setup, problem, is_open) = (setup.clone(), problem.clone(), is_open.clone());
        let on_scenario = props.on_scenario.clone();
        move |_| {
            let scenario = setup.scenario().map_err(|error| error.to_string());
            let refusal = scenario
                .and_then(|scenario| on_scenario.emit(scenario))
                .err();
            is_open.set(refusal.is_some());
            problem.set(refusal);
        }
    };
    let fill = {
        let (setup, gpu, kernel) = (setup.clone(), props.gpu.clone(), props.kernel.clone());
        on_setup.reform(move |_| {
            let mut setup = (*setup).clone();
            setup.fill_missing(&gpu, &kernel, "the playground");
            setup
        })
    };
    let restart = on_setup.reform({
        let entered = entered.clone();
        move |_| {
            entered.set(Entered::default());
            fresh_setup()
        }
    });
    html! {
        <>
            <button type="button" class="link" data-control="paste" onclick={sets(&is_open, true)}>{Icon::Plus}{"Paste from your CUDA tools"}</button>
            <Dialog title="Paste from your CUDA tools" class="wide" is_open={*is_open} on_close={sets(&is_open, false)}>
                <div class="paste">
                    <div>
                        {text_box(&entered.text, &on_text)}
                        <div aria-live="polite">{reading(&entered, &setup, &on_setup)}</div>
                    </div>
                    {values::fields(&setup, &on_setup, fill)}
                    {values::comparison(&setup)}
                </div>
                <footer>
                    if let Some(problem) = &*problem { <p class="problem" role="alert">{problem}</p> }
                    <button type="button" onclick={restart}>{"Start again"}</button>
                    <button type="button" class="primary" onclick={run}>{"Run it in the playground"}</button>
                </footer>
            </Dialog>
        </>
    }
}

fn fresh_setup() -> Setup {
    let mut setup = Setup::default();
    setup.set(
        Field::BlockTime,
        "100",
        "an assumption; any value shows the waves",
    );
    setup
}

fn text_box(text: &str, on_text: &Callback<Result<String, String>>) -> Html {
    let oninput = on_text.reform(|event: InputEvent| {
        Ok(event.target_unchecked_into::<HtmlTextAreaElement>().value())
    });
    let on_open = on_text.reform(|files: Vec<Opened>| {
        let text_of = |file: Opened| {
            let text = file.bytes.and_then(|bytes| {
                encoding::decode(&bytes, "file").map_err(|error| error.to_string())
            });
            text.map_err(|cause| format!("{} can't be opened. {cause}", file.name))
        };
        let texts: Result<Vec<String>, String> = files.into_iter().map(text_of).collect();
        texts.map(|texts| texts.join("\n"))
    });
    let (ondragover, ondrop) = files::drop_handlers(&on_open);
    // The playground behind would take a dropped file for a scenario.
    let ondrop = ondrop.reform(|event: DragEvent| {
        event.stop_propagation();
        event
    });
    let fills = |text: &'static str| on_text.reform(move |_| Ok(text.to_owned()));
    html! {
        <>
            <textarea aria-label="Tool output or launch code" placeholder="Paste here" value={text.to_owned()} rows="9" wrap="off"
                spellcheck="false" {oninput} {ondragover} {ondrop} />
            <div class="paste-buttons">
                <button type="button" onclick={fills("")}>{"Clear for the next paste"}</button>
                <FileButton label="Open files" multiple=true {on_open} />
                <button type="button" onclick={fills(EXAMPLE)}>{"Try an example"}</button>
            </div>
        </>
    }
}

fn reading(entered: &Entered, setup: &Setup, on_setup: &Callback<Setup>) -> Html {
    match &entered.reading {
        None => html! {
            <p class="hint">{format!("Paste {UNDERSTOOD}. Pastes add up: a GPU from one, registers from another. Nothing leaves this page.")}</p>
        },
        Some(Err(problem)) => html!(<p class="problem">{problem}</p>),
        Some(Ok(paste)) => {
            html!(<Findings paste={paste.clone()} setup={setup.clone()} {on_setup} />)
        }
    }
}

impl Entered {
    fn read(text: Result<String, String>) -> Self {
        let reading = match &text {
            Ok(text) if text.trim().is_empty() => None,
            Ok(text) => Some(
                paste::read(text.as_bytes())
                    .map(Rc::new)
                    .map_err(|e| e.to_string()),
            ),
            Err(problem) => Some(Err(problem.clone())),
        };
        let text = text.unwrap_or_default();
        Self { text, reading }
    }
}
