//! The timeline, with zoom, pan and scrubbing by mouse, touch and keyboard.

use blockwave_scene::Point;
use blockwave_scene::axis::Window;
use blockwave_scene::timeline::{Memo, Timeline};
use blockwave_sim::text;
use yew::prelude::*;

use super::clock::Clock;
use super::props::RunProps;
use crate::ui::{Canvas, Gesture, Icon, Picture, Pointer};

const ZOOM_STEP: f64 = 2.0;
const PAN_STEP: f64 = 0.2;

/// A press that moves less than this is a click.
const SLOP: f64 = 4.0;

#[derive(Clone, PartialEq)]
pub(super) struct Zoom {
    pub whole: Window,
    pub window: Window,
    pub set: Callback<Window>,
}

impl Zoom {
    pub fn buttons(&self, clock: &Clock) -> Html {
        let by = |factor| {
            let (zoom, clock) = (self.clone(), clock.clone());
            move |_| zoom.around_playhead(factor, &clock)
        };
        html! {
            <div class="zoom">
                {Icon::Minus.button("Zoom out", by(1.0 / ZOOM_STEP))}
                {Icon::Plus.button("Zoom in", by(ZOOM_STEP))}
                {Icon::Fit.button("Show the whole run", by(0.0))}
            </div>
        }
    }

    fn around_playhead(&self, factor: f64, clock: &Clock) {
        let share =
            (clock.time_ps() as f64 - self.window.from_ps as f64) / self.window.span_ps() as f64;
        self.by(
            factor,
            if (0.0..=1.0).contains(&share) {
                share
            } else {
                0.5
            },
        );
    }

    fn by(&self, factor: f64, pivot: f64) {
        self.set.emit(self.window.zoomed(factor, pivot, self.whole));
    }

    fn pan(&self, share: f64) {
        self.set.emit(self.window.panned(share, self.whole));
    }
}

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
    let overlay = {
        let RunProps {
            run,
            clock,
            selection,
            ..
        } = of.clone();
        Picture::new(move |size| {
            Timeline::new(&run, size, window).next_overlay(clock.time_ps(), selection.block, &memo)
        })
    };
    let touches = use_mut_ref(Touches::default);
    let on_pointer = {
        let (of, zoom) = (of.clone(), zoom.clone());
        move |pointer| touches.borrow_mut().follow(pointer, &of, &zoom)
    };
    let on_key = {
        let (zoom, clock) = (zoom.clone(), of.clock.clone());
        Callback::from(move |event: KeyboardEvent| {
            match event.key().as_str() {
                _ if event.ctrl_key() || event.meta_key() => return,
                "+" | "=" => zoom.around_playhead(ZOOM_STEP, &clock),
                "-" => zoom.around_playhead(1.0 / ZOOM_STEP, &clock),
                "ArrowLeft" if event.shift_key() && zoom.window != zoom.whole => {
                    zoom.pan(-PAN_STEP)
                }
                "ArrowRight" if event.shift_key() && zoom.window != zoom.whole => {
                    zoom.pan(PAN_STEP)
                }
                _ => return,
            }
            event.prevent_default();
        })
    };
    let description = format!(
        "Each SM's blocks from {} to {}. The Table view has the same in words. Plus and minus zoom; Shift with Left and Right pans.",
        text::duration(window.from_ps),
        text::duration(window.to_ps)
    );
    html! {
        <Canvas name={of.picture_name("Timeline")} {description} still={(*backdrop).clone()} moving={overlay}
            playhead={of.clock.playhead()} {on_pointer} {on_key} zooms=true />
    }
}

/// The pointers that are down, and what they have come to mean.
#[derive(Default)]
struct Touches {
    down: Vec<(i32, Point)>,
    scrubs: bool,
    has_moved: bool,
}

impl Touches {
    fn follow(&mut self, pointer: Pointer, of: &RunProps, zoom: &Zoom) {
        let timeline = Timeline::new(&of.run, pointer.size, zoom.window);
        let (axis, at) = (timeline.axis, pointer.at);
        match pointer.gesture {
            Gesture::Down => {
                let is_on_playhead =
                    (axis.screen_from_time(of.clock.time_ps()) - at.x).abs() <= 2.0 * SLOP;
                self.scrubs =
                    zoom.window == zoom.whole || is_on_playhead || !axis.plot.contains(at);
                self.has_moved = !self.down.is_empty();
                self.down.push((pointer.id, at));
            }
            Gesture::Move => {
                let Some(index) = self.down.iter().position(|(id, _)| *id == pointer.id) else {
                    return;
                };
                let before = self.down[index].1;
                self.has_moved |= (at.x - before.x).abs() > SLOP;
                if !self.has_moved {
                    return;
                }
                self.down[index].1 = at;
                if let Some((_, other)) = self.down.iter().find(|(id, _)| *id != pointer.id) {
                    let spread = |point: Point| (point.x - other.x).abs().max(SLOP);
                    zoom.by(spread(at) / spread(before), axis.share_from_screen(other.x));
                    self.scrubs = false;
                } else if self.scrubs {
                    of.clock.seek(axis.time_from_screen(at.x));
                } else {
                    zoom.pan((before.x - at.x) / axis.plot.width);
                }
            }
            Gesture::Up | Gesture::Cancel => self.down.retain(|(id, _)| *id != pointer.id),
            Gesture::Click if self.has_moved => {}
            Gesture::Click => match timeline.block_at(at) {
                Some(id) => of.on_select.emit(of.selection.with_block(id)),
                None => of.clock.seek(axis.time_from_screen(at.x)),
            },
            Gesture::Zoom { factor } => zoom.by(factor, axis.share_from_screen(at.x)),
            Gesture::Pan { by } => zoom.pan(by / axis.plot.width),
        }
    }
}
