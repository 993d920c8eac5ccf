//! What is picked or highlighted among the host's rows, and the words for it.

use std::collections::BTreeSet;
use std::rc::Rc;

use blockwave_host::{Cause, Item, Schedule};
use blockwave_scene::Scene;
use blockwave_scene::axis::Window;
use blockwave_scene::schedule::{Chart, Pick};
use blockwave_words::schedule::{critical_path, gap_story, story};
use yew::prelude::*;

use super::zoom::Zoom;
use crate::ui::{Switch, stores};

#[derive(Clone)]
pub(super) struct Marks {
    pub picked: Option<Pick>,
    pub pick: Callback<Pick>,
    /// With its words, while it is highlighted.
    critical: Rc<Option<(BTreeSet<Item>, String)>>,
    highlight: Callback<bool>,
    /// Every call and task, in the order of their starts.
    in_order: Rc<Vec<Item>>,
}

/// `owner` changes whenever the schedule does.
#[hook]
pub(super) fn use_marks<K>(owner: K, schedule: Option<&Schedule>) -> Marks
where
    K: Clone + PartialEq + 'static,
{
    let picked = use_state_eq(|| None::<(K, Pick)>);
    let is_highlighted = use_state_eq(|| false);
    let critical = use_memo((owner.clone(), *is_highlighted), |(_, is_highlighted)| {
        let schedule = schedule.filter(|_| *is_highlighted)?;
        let path = schedule.critical_path();
        Some((
            path.iter().copied().collect(),
            critical_path(schedule, &path),
        ))
    });
    let in_order = use_memo(owner.clone(), |_| {
        schedule.map(Schedule::items_in_order).unwrap_or_default()
    });
    Marks {
        picked: picked.as_ref().filter(|it| it.0 == owner).map(|it| it.1),
        pick: stores(&picked).reform(move |pick| Some((owner.clone(), pick))),
        critical,
        highlight: stores(&is_highlighted),
        in_order,
    }
}

impl Marks {
    pub fn draw(&self, scene: &mut Scene, chart: &Chart) {
        chart.mark(
            scene,
            Option::as_ref(&self.critical).map(|it| &it.0),
            self.picked,
        );
    }

    /// Buttons that walk through the schedule, then `more` of them, and the words for what is marked.
    pub fn reading(&self, schedule: &Schedule, zoom: &Zoom, more: Html) -> Html {
        let at = self
            .picked
            .and_then(|pick| self.in_order.iter().position(|&it| it == pick.item()));
        let last = self.in_order.len().saturating_sub(1);
        let button = |label: &'static str, position: usize| {
            let item = self
                .in_order
                .get(position)
                .map(|&item| (item, schedule.span(item).start));
            let (pick, zoom) = (self.pick.clone(), zoom.clone());
            let onclick = move |_| {
                let Some((item, start_ps)) = item else { return };
                pick.emit(Pick::Item(item));
                let Window { from_ps, to_ps } = zoom.window;
                if !(from_ps..to_ps).contains(&start_ps) {
                    let share = (start_ps as f64 - from_ps as f64) / zoom.window.span_ps() as f64;
                    zoom.set.emit(zoom.window.panned(share - 0.5, zoom.whole));
                }
            };
            html!(<button type="button" {onclick}>{label}</button>)
        };
        let picked = self.picked.map(|pick| match pick {
            Pick::Item(item) => story(schedule, item),
            Pick::Gap { from_ps, next, .. } => gap_story(
                schedule,
                next,
                schedule.span(next).start.saturating_sub(from_ps),
            ),
        });
        let path = Option::as_ref(&self.critical).map(|it| it.1.clone());
        let has_causes = schedule
            .tasks
            .first()
            .is_some_and(|task| task.cause != Cause::Unknown);
        html! {
            <div class="schedule-reading">
                <div class="actions">
                    {button("Earlier bar", at.map_or(last, |it| it.saturating_sub(1)))}
                    {button("Later bar", at.map_or(0, |it| last.min(it + 1)))}
                    if has_causes { <Switch label="Show the critical path" is_on={path.is_some()} on_switch={self.highlight.clone()} /> }
                    {more}
                </div>
                <div aria-live="polite">
                    if let Some(words) = picked { <p>{words}</p> } else if path.is_none() { <p class="hint">{"Pick a bar or a gap, to read about it."}</p> }
                    if let Some(words) = path { <p class="hint">{words}</p> }
                </div>
            </div>
        }
    }
}
