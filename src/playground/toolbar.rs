//! Examples, pinning, sharing and files.

use blockwave_formats::export::Export;
use blockwave_formats::scenario_file;
use blockwave_sim::Scenario;
use blockwave_state::place::Frame;
use blockwave_state::{Action, Place, Prepared, Run};
use yew::prelude::*;

use super::examples::ExamplesMenu;
use super::run_export::Order;
use crate::address;
use crate::route::use_route;
use crate::ui::files::{self, FileInput, Opened};
use crate::ui::{CopyField, Dialog, Menu, PictureExports, sets};

#[derive(Properties, PartialEq)]
pub struct ToolbarProps {
    pub scenario: Prepared,
    /// The scenario's run, once there is one.
    pub run: Option<Run>,
    pub on_open: Callback<Vec<Opened>>,
    pub on_export: Callback<Order>,
    pub on_problem: Callback<String>,
    pub present_items: Html,
    pub children: Html,
}

#[component]
pub fn Toolbar(props: &ToolbarProps) -> Html {
    let route = use_route();
    let is_sharing = use_state_eq(|| false);
    let file_input = use_node_ref();
    let is_pinned = route.place.pinned.is_some();
    let shared = Place {
        scenario: Some(props.scenario.clone()),
        ..(*route.place).clone()
    };
    let save = |extension: &'static str, write: fn(&Scenario) -> String| {
        let scenario = props.scenario.clone();
        move |_| {
            files::save(
                &file_name(&scenario, extension),
                "text/plain",
                write(&scenario).as_bytes(),
            )
        }
    };
    let save_run = |run: &Run, extension, start| {
        let (run, file_name) = (run.clone(), file_name(run.scenario(), extension));
        let order = Order {
            run,
            file_name,
            start,
        };
        props.on_export.reform(move |_| order.clone())
    };
    html! {
        <section class="toolbar" aria-label="Scenario">
            <ExamplesMenu />
            if is_pinned { <button type="button" onclick={route.does(Action::TogglePin)}>{"Unpin"}</button> }
            <button type="button" onclick={sets(&is_sharing, true)}>{"Share"}</button>
            <Menu label="More">
                <div class="menu-columns">
                    <div>
                        if !is_pinned {
                            <button type="button" onclick={route.does(Action::TogglePin)} disabled={props.run.is_none()}>{"Pin to compare"}</button>
                        }
                        <h2>{"Scenario"}</h2>
                        <button type="button" onclick={files::picks(&file_input)}>{"Open a file"}</button>
                        <button type="button" onclick={save("json", scenario_file::to_json)}>{"Save as JSON"}</button>
                        <button type="button" onclick={save("toml", scenario_file::to_toml)}>{"Save as TOML"}</button>
                        <h2>{"Present"}</h2>
                        {props.present_items.clone()}
                    </div>
                    <div>
                        <h2>{"Export"}</h2>
                        if let Some(run) = &props.run {
                            <button type="button" onclick={save_run(run, "csv", Export::csv)}>{"Blocks as CSV"}</button>
                            <button type="button" onclick={save_run(run, "trace.json", Export::perfetto)}>{"Trace for Perfetto"}</button>
                        }
                        <PictureExports />
                        <h2>{"Blockwave"}</h2>
                        <button type="button" onclick={save_app(&props.on_problem)}>{"Download as one file, for offline use"}</button>
                    </div>
                </div>
            </Menu>
            <FileInput node={file_input.clone()} name="Open" on_open={props.on_open.clone()} />
            {props.children.clone()}
            <Dialog title="Share this run" is_open={*is_sharing} on_close={sets(&is_sharing, false)}>
                if *is_sharing {
                    <CopyField label="A link that holds the whole scenario" text={address::of(&shared)} />
                    <CopyField label="HTML that embeds it in your notes" text={embedding(&shared)} />
                    <p class="hint">{"A link to a file on your disk works only for you. Others can take the part that starts with #, and add it to the address of their own copy."}</p>
                }
            </Dialog>
        </section>
    }
}

fn embedding(place: &Place) -> String {
    let address = address::of(&place.framed(Frame::Embedded));
    let source = address.replace('&', "&amp;").replace('"', "&quot;");
    format!(
        r#"<iframe src="{source}" title="Blockwave: blocks on a GPU" width="100%" height="600" loading="lazy"></iframe>"#
    )
}

fn save_app(on_problem: &Callback<String>) -> Callback<MouseEvent> {
    let on_problem = on_problem.clone();
    Callback::from(move |_| {
        let on_problem = on_problem.clone();
        yew::platform::spawn_local(async move {
            match files::one_file_edition().await {
                Ok(html) => files::save("blockwave.html", "text/html", html.as_bytes()),
                Err(problem) => on_problem.emit(problem),
            }
        });
    })
}

fn file_name(scenario: &Scenario, extension: &str) -> String {
    files::name(scenario.title.as_deref().unwrap_or("scenario"), extension)
}
