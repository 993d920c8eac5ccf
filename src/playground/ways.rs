//! The Four ways view: the same processes under time-slicing, MPS, green contexts and MIG.

use blockwave_scenario::Way;
use blockwave_studies::ways::{FourWays, Row};
use yew::prelude::*;

use super::editor::{Editor, EditorProps};
use crate::run::View;
use crate::work::use_job;

/// Nothing is simulated until it is shown.
pub fn view(editor: &Editor) -> Option<View> {
    (editor.scenario.processes.len() > 1).then(|| View {
        name: "Four ways",
        body: html!(<WaysView editor={editor.clone()} />),
    })
}

#[component]
fn WaysView(EditorProps { editor }: &EditorProps) -> Html {
    let Some(job) = use_job(editor.scenario.clone(), |scenario, _| {
        Some(FourWays::new(scenario))
    }) else {
        return Html::default();
    };
    let (ways, processes) = (job.work(), editor.scenario.processes.len());
    let longest_ps = ways
        .rows()
        .iter()
        .filter_map(|row| Some(row.result.as_ref().ok()?.total_ps))
        .max()
        .unwrap_or(1);
    let row = |row: &Row| {
        let is_current = row.way == Way::of(&editor.scenario);
        let Ok(finish) = &row.result else {
            let why = row.result.as_ref().err().cloned();
            return html!(<tr><th scope="row">{row.way.label()}</th><td class="hint" colspan={(processes + 2).to_string()}>{why}</td></tr>);
        };
        let ends = finish
            .processes
            .iter()
            .map(|it| it.1)
            .chain([finish.total_ps]);
        let mut widths =
            ends.map(|end_ps| format!("{:.1}%", 100.0 * end_ps as f64 / longest_ps as f64));
        let cell = |words: String| html!(<td>{words} if let Some(width) = widths.next() { <svg aria-hidden="true"><rect {width} height="100%" rx="2" /></svg> }</td>);
        html! {
            <tr aria-current={is_current.then_some("true")}>
                <th scope="row"><button type="button" class="link" onclick={editor.opens(row.scenario.clone())}>{row.way.label()}</button></th>
                {finish.cells().into_iter().map(cell).collect::<Html>()}
            </tr>
        }
    };
    html! {
        <div class="ways" aria-busy={(!ways.is_done()).to_string()}>
            <div class="table-scroll" tabindex="0" role="group" aria-label="Four ways of sharing">
                <table>
                    <thead><tr>
                        <th scope="col">{"Shared by"}</th>
                        for index in 0..processes { <th scope="col">{format!("{} ends at", editor.scenario.process_name(index))}</th> }
                        <th scope="col">{"All end at"}</th>
                        <th scope="col">{"Throughput"}</th>
                    </tr></thead>
                    <tbody>{for ways.rows().iter().map(row)}</tbody>
                </table>
                <p class="hint">if ways.is_done() { {ways.explanation()}{" Pick a way to watch it."} } else { {"Simulating each way…"} }</p>
            </div>
        </div>
    }
}
