//! Worksheets and keys, one for each student.

use blockwave_course::pack::Pack;
use blockwave_sim::text::plural;
use yew::prelude::*;

use super::{PackProps, text_area};
use crate::exercises::points;
use crate::exercises::statement::{on_paper, with_code};
use crate::ui::{Switch, stores};

/// More would make the page crawl.
const MOST_SHEETS: usize = 200;

#[component]
pub(super) fn Print(props: &PackProps) -> Html {
    let (ids, is_key) = (use_state(String::new), use_state(|| false));
    let listed = ids
        .split(['\n', ',', ';'])
        .map(str::trim)
        .filter(|id| !id.is_empty());
    let mut students: Vec<&str> = listed.filter(|_| props.pack.varies()).collect();
    let left_over = students.len().saturating_sub(MOST_SHEETS);
    students.truncate(MOST_SHEETS);
    if students.is_empty() {
        students.push("");
    }
    let what = plural(
        students.len() as u64,
        if *is_key { "key" } else { "worksheet" },
    );
    html! {
        <>
            <section class="card exercise unprinted">
                <h2>{"Print worksheets and keys"}</h2>
                if props.pack.varies() {
                    {text_area("Student ids, one on each line", &ids, stores(&ids))}
                    <p class="hint">{"Each id gets the same problems as in the page. With no ids, you get one sheet to copy for everyone."}</p>
                }
                if left_over > 0 {
                    <p class="problem" role="alert">{format!("Only the first {MOST_SHEETS} print at once. Print the other {left_over} afterwards.")}</p>
                }
                <Switch label="Keys, with worked solutions" is_on={*is_key} on_switch={stores(&is_key)} />
                <div class="actions">
                    <button type="button" class="primary" onclick={|_| crate::ui::blocked::print()}>{format!("Print {what}")}</button>
                </div>
            </section>
            for student in students { {sheet(&props.pack, student, *is_key)} }
        </>
    }
}

fn sheet(pack: &Pack, student: &str, is_key: bool) -> Html {
    html! {
        <article class="card paper">
            <header>
                <h2>{&pack.title}{is_key.then_some(": key")}</h2>
                <p>{points(pack.points())}</p>
                if !is_key { <p class="blank">{"Name"}<span /></p> }
                if !student.is_empty() { <p>{"Student id "}<strong>{student}</strong></p> }
            </header>
            if !is_key && !pack.instructions.trim().is_empty() { <p class="instructions">{with_code(pack.instructions.trim())}</p> }
            for (assigned, number) in pack.variant(student).iter().zip(1u32..) {
                <section class="paper-problem">
                    <h3>
                        {format!("{number}. {} ", assigned.kind.map_or("Question", |kind| kind.title))}
                        <span class="hint">{points(assigned.points)}{(!student.is_empty()).then(|| format!(" · {student}"))}</span>
                    </h3>
                    {on_paper(&assigned.problem, is_key)}
                </section>
            }
        </article>
    }
}
