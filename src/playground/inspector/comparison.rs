//! This run against the pinned one.

use blockwave_sim::Trace;
use blockwave_sim::differences::{self, Difference};
use yew::prelude::*;

use crate::ui::{section, table};

pub fn view(pinned: &Trace, this: &Trace) -> Html {
    let runs = [pinned, this];
    let (settings, results) = (differences::settings(runs), differences::results(runs));
    let rows = |heading, differences: Vec<Difference>| {
        let is_empty = differences.is_empty();
        let rows = differences.into_iter().map(
            |Difference {
                 name,
                 values: [pinned, this],
             }| vec![name, this, pinned],
        );
        html!(if !is_empty {
            { table(&[heading, "This run", "Pinned"], rows) }
        })
    };
    section(
        "Against the pinned run",
        html! {
            if pinned.scenario() == this.scenario() {
                <p>{"Now change anything. Both runs play on one time axis."}</p>
            } else {
                if let Some(verdict) = differences::verdict(runs) { <p>{verdict}</p> }
                {rows("Setting", settings)}
                {rows("Result", results)}
            }
        },
    )
}
