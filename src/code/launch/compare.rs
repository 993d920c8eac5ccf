//! The chosen launch beside another, of this run or of the run before.

use blockwave_insight::Comparison;
use blockwave_runtime::Launch;
use blockwave_state::Shared;
use blockwave_state::work::Executed;
use yew::prelude::*;

use crate::code::zoom::{Zoom, call};
use crate::ui::{Choice, Entry, Select, sentence, table};

const MOST_CHOICES: usize = 100;

#[derive(Properties, PartialEq)]
pub struct CompareProps {
    pub zoom: Zoom,
    pub earlier: Option<Shared<Executed>>,
}

/// A launch to compare with.
struct Other<'a> {
    id: String,
    is_earlier: bool,
    position: usize,
    launch: &'a Launch,
}

#[component]
pub fn Compare(CompareProps { zoom, earlier }: &CompareProps) -> Html {
    let picked = use_state_eq(|| None::<(Shared<Executed>, usize, String)>);
    let own = zoom.current();
    let before = earlier.as_ref().and_then(|it| it.result.as_ref().ok());
    let runs = [(false, Some(zoom.report())), (true, before)];
    let all = runs.into_iter().flat_map(|(is_earlier, report)| {
        let launches = report
            .into_iter()
            .flat_map(|it| it.launches.iter().take(MOST_CHOICES).enumerate());
        launches.map(move |(position, launch)| Other {
            id: format!("{is_earlier} {position}"),
            is_earlier,
            position,
            launch,
        })
    });
    let others: Vec<Other> = all
        .filter(|it| it.is_earlier || it.position != zoom.launch)
        .collect();
    let is_same_program = earlier
        .as_ref()
        .is_some_and(|it| it.project.name == zoom.executed.project.name);
    let wanted = (picked.as_ref()).filter(|it| (&it.0, it.1) == (&zoom.executed, zoom.launch));
    // After an edit, the same launch before it. Otherwise the quickest launch before this one.
    let fitness = |it: &&Other| {
        let is_twin = is_same_program
            && it.is_earlier
            && (it.position, &it.launch.name) == (zoom.launch, &own.name);
        let rank = match it.position < zoom.launch {
            true => (0, it.launch.end_ps - it.launch.start_ps),
            false => (it.position, 0),
        };
        (
            wanted.is_none_or(|wanted| wanted.2 != it.id),
            !is_twin,
            it.is_earlier,
            rank,
        )
    };
    let Some(other) = others.iter().min_by_key(fitness) else {
        return html!(<div class="card no-launches"><p>{"This program has only one launch. Change the program and run it again, and the two runs appear here side by side."}</p></div>);
    };
    let choice = |it: &Other| {
        Choice::new(it.id.clone(), call(it.launch)).under(if it.is_earlier {
            "The run before"
        } else {
            "This run"
        })
    };
    let set = {
        let (picked, zoom) = (picked.clone(), zoom.clone());
        move |entry: Entry| {
            picked.set(Some((zoom.executed.clone(), zoom.launch, entry.text)));
            Ok(())
        }
    };
    let [others_name, own_name] = match other.launch.name == own.name {
        _ if other.is_earlier => [
            format!("{} before", other.launch.name),
            format!("{} now", own.name),
        ],
        true => [call(other.launch), call(own)],
        false => [other.launch.name.clone(), own.name.clone()],
    };
    let comparison = Comparison::of([(&others_name, other.launch), (&own_name, own)]);
    html! {
        <div class="card why" tabindex="0" role="group" aria-label="Comparison">
            <Select label="Compare with" choices={others.iter().map(choice).collect::<Vec<_>>()} value={other.id.clone()} {set} />
            if let Some(comparison) = comparison {
                <p class="lead">{sentence(&comparison.sentence, None)}</p>
                {table(&["Figure", &others_name, &own_name], comparison.rows.into_iter().map(Vec::from))}
            } else {
                <p>{"Blockwave keeps these details only for a program's first launches."}</p>
            }
        </div>
    }
}
