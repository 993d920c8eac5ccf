//! The timeline of a run: its SMs, under the host's rows where it has those.

use blockwave_scene::schedule::Rows;
use blockwave_scene::timeline::{Memo, Timeline};
use blockwave_sim::text;
use blockwave_state::Run;
use blockwave_trace::Reasons;
use yew::prelude::*;

use super::props::RunProps;
use super::schedule_marks::use_marks;
use super::zoom::{KEYS, Touches, Zoom};
use crate::ui::{Canvas, Picture, Pointer};

#[derive(Properties, PartialEq)]
pub(super) struct TimelineProps {
    pub of: RunProps,
    pub zoom: Zoom,
}

#[component]
pub(super) fn TimelineView(TimelineProps { of, zoom }: &TimelineProps) -> Html {
    let window = zoom.window;
    let backdrop = use_memo((of.run.clone(), window), |(run, _)| {
        let run = run.clone();
        Picture::new(move |size| Timeline::new(&run, size, window).backdrop())
    });
    let memo = use_memo(of.run.clone(), |_| Memo::default());
    let schedule = Reasons(&of.run).schedule();
    let rows = use_memo(of.run.clone(), |_| schedule.map(|it| Rows::new(it, false)));
    let marks = use_marks::<Run>(of.run.clone(), schedule);
    let overlay = {
        let (
            RunProps {
                run,
                clock,
                selection,
                ..
            },
            rows,
            marks,
        ) = (of.clone(), rows.clone(), marks.clone());
        Picture::new(move |size| {
            let timeline = Timeline::new(&run, size, window);
            let mut scene = timeline.next_overlay(clock.time_ps(), selection.block, &memo);
            if let Some(chart) = Option::as_ref(&rows).and_then(|rows| timeline.chart(rows)) {
                marks.draw(&mut scene, &chart);
            }
            scene
        })
    };
    let touches = use_mut_ref(Touches::default);
    let on_pointer = {
        let (of, zoom, pick) = (of.clone(), zoom.clone(), marks.pick.clone());
        move |pointer: Pointer| {
            let timeline = Timeline::new(&of.run, pointer.size, zoom.window);
            if !touches.borrow_mut().follow(pointer, timeline.axis, &zoom) {
                return;
            }
            let picked =
                Option::as_ref(&rows).and_then(|rows| timeline.chart(rows)?.pick_at(pointer.at));
            match (picked, timeline.block_at(pointer.at)) {
                (Some(picked), _) => pick.emit(picked),
                (_, Some(id)) => of.on_select.emit(of.selection.with_block(id)),
                _ => of.clock.seek(timeline.axis.time_from_screen(pointer.at.x)),
            }
        }
    };
    let description = format!(
        "Each SM's blocks from {} to {}. The Table view has the same in words. {KEYS}",
        text::duration(window.from_ps),
        text::duration(window.to_ps)
    );
    html! {
        <>
            <Canvas name={of.picture_name("Timeline")} {description} still={(*backdrop).clone()} moving={overlay}
                playhead={of.clock.playhead()} {on_pointer} on_key={zoom.on_key()} zooms=true />
            if let Some(schedule) = schedule { {marks.reading(schedule, zoom, Html::default())} }
        </>
    }
}
