//! The rows of a whole program, or of a profiler's trace, as a picture of their own.

use blockwave_host::{Cause, Item, Kind, Schedule, TaskId};
use blockwave_scene::Scene;
use blockwave_scene::axis::Window;
use blockwave_scene::schedule::{Chart, Pick, Rows, whole_window};
use blockwave_sim::text::duration;
use blockwave_state::Shared;
use yew::prelude::*;

use super::schedule_marks::use_marks;
use super::zoom::{KEYS, Touches, use_zoom};
use crate::ui::{Canvas, Picture, Pointer};

#[derive(Properties, PartialEq)]
pub struct ScheduleProps {
    pub schedule: Shared<Schedule>,
    /// Is told of each launch that is picked.
    #[prop_or_default]
    pub on_launch: Callback<usize>,
    /// The picture zooms to this task whenever it changes.
    #[prop_or_default]
    pub sought: Option<TaskId>,
}

#[component]
pub fn ScheduleView(props: &ScheduleProps) -> Html {
    let schedule = &props.schedule;
    let is_measured = schedule
        .tasks
        .first()
        .is_some_and(|task| task.cause == Cause::Unknown);
    let rows = use_memo(schedule.clone(), |it| Rows::new(it, !is_measured));
    let whole = use_memo(schedule.clone(), |it| whole_window(it));
    let zoom = use_zoom(*whole, None);
    let mut marks = use_marks(schedule.clone(), Some(schedule));
    let window = zoom.window;
    use_effect_with(props.sought, {
        let (pick, zoom, schedule) = (marks.pick.clone(), zoom.clone(), schedule.clone());
        move |sought| {
            if let Some(item) = sought.map(Item::Task) {
                pick.emit(Pick::Item(item));
                zoom.set.emit(around(&schedule, item, zoom.whole));
            }
        }
    });
    marks.pick = marks.pick.reform({
        let (schedule, on_launch) = (schedule.clone(), props.on_launch.clone());
        move |pick| {
            if let Pick::Item(Item::Task(task)) = pick
                && let Kind::Kernel {
                    launch: Some(launch),
                    ..
                } = schedule.tasks[task].kind
            {
                on_launch.emit(launch);
            }
            pick
        }
    });
    let still = use_memo((schedule.clone(), window), |_| {
        let (schedule, rows) = (schedule.clone(), rows.clone());
        Picture::new(move |size| Chart::alone(&schedule, &rows, size, window).picture(size))
    });
    let moving = {
        let (schedule, rows, marks) = (schedule.clone(), rows.clone(), marks.clone());
        Picture::new(move |size| {
            let mut scene = Scene::new(size);
            marks.draw(&mut scene, &Chart::alone(&schedule, &rows, size, window));
            scene
        })
    };
    let touches = use_mut_ref(Touches::default);
    let on_pointer = {
        let (schedule, rows, zoom, pick) = (
            schedule.clone(),
            rows.clone(),
            zoom.clone(),
            marks.pick.clone(),
        );
        move |pointer: Pointer| {
            let chart = Chart::alone(&schedule, &rows, pointer.size, window);
            if touches.borrow_mut().follow(pointer, chart.axis, &zoom) {
                chart
                    .pick_at(pointer.at)
                    .into_iter()
                    .for_each(|it| pick.emit(it));
            }
        }
    };
    let description = format!(
        "The host's calls, the copies and the streams from {} to {}. The buttons after it read out each bar. {KEYS}",
        duration(window.from_ps),
        duration(window.to_ps)
    );
    let height = match rows.count() {
        ..=5 => "few-rows",
        6..=10 => "some-rows",
        _ => "many-rows",
    };
    html! {
        <div class={classes!("card", "schedule", height)}>
            <Canvas name="Timeline of the host and the streams" {description} still={(*still).clone()} {moving} {on_pointer} on_key={zoom.on_key()} zooms=true />
            {marks.reading(schedule, &zoom, zoom.buttons())}
        </div>
    }
}

/// A window that shows an item among its neighbours.
fn around(schedule: &Schedule, item: Item, whole: Window) -> Window {
    const TIMES_ITS_LENGTH: u64 = 6;
    let span = schedule.span(item);
    let margin_ps = (span.end - span.start)
        .max(1000)
        .saturating_mul(TIMES_ITS_LENGTH);
    Window {
        from_ps: span.start.saturating_sub(margin_ps).max(whole.from_ps),
        to_ps: span.end.saturating_add(margin_ps).min(whole.to_ps),
    }
}
