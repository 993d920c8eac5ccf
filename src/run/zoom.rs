//! Zooming and panning along a time axis, by mouse, touch and keyboard. Where there is a clock, dragging also scrubs.

use blockwave_scene::Point;
use blockwave_scene::axis::{TimeAxis, Window};
use yew::prelude::*;

use super::clock::Clock;
use crate::ui::{Gesture, Icon, Pointer, stores};

pub(super) const KEYS: &str = "Plus and minus zoom; Shift with Left and Right pans.";

const ZOOM_STEP: f64 = 2.0;
const PAN_STEP: f64 = 0.2;

/// A press that moves less than this is a click.
const SLOP: f64 = 4.0;

#[derive(Clone, PartialEq)]
pub(super) struct Zoom {
    pub whole: Window,
    pub window: Window,
    pub set: Callback<Window>,
    clock: Option<Clock>,
}

/// A zoom lasts as long as the whole stays the same.
#[hook]
pub(super) fn use_zoom(whole: Window, clock: Option<Clock>) -> Zoom {
    let zoomed = use_state_eq(|| (whole, whole));
    Zoom {
        whole,
        window: if zoomed.0 == whole { zoomed.1 } else { whole },
        set: stores(&zoomed).reform(move |window| (whole, window)),
        clock,
    }
}

impl Zoom {
    pub fn buttons(&self) -> Html {
        let by = |factor| {
            let zoom = self.clone();
            move |_| zoom.around_playhead(factor)
        };
        html! {
            <div class="zoom">
                {Icon::Minus.button("Zoom out", by(1.0 / ZOOM_STEP))}
                {Icon::Plus.button("Zoom in", by(ZOOM_STEP))}
                {Icon::Fit.button("Show the whole run", by(0.0))}
            </div>
        }
    }

    pub fn on_key(&self) -> Callback<KeyboardEvent> {
        let zoom = self.clone();
        Callback::from(move |event: KeyboardEvent| {
            let pans = event.shift_key() && zoom.window != zoom.whole;
            match event.key().as_str() {
                _ if event.ctrl_key() || event.meta_key() => return,
                "+" | "=" => zoom.around_playhead(ZOOM_STEP),
                "-" => zoom.around_playhead(1.0 / ZOOM_STEP),
                "ArrowLeft" if pans => zoom.pan(-PAN_STEP),
                "ArrowRight" if pans => zoom.pan(PAN_STEP),
                _ => return,
            }
            event.prevent_default();
        })
    }

    fn around_playhead(&self, factor: f64) {
        let share = self.clock.as_ref().map(|clock| {
            (clock.time_ps() as f64 - self.window.from_ps as f64) / self.window.span_ps() as f64
        });
        self.by(
            factor,
            share.filter(|it| (0.0..=1.0).contains(it)).unwrap_or(0.5),
        );
    }

    fn by(&self, factor: f64, pivot: f64) {
        self.set.emit(self.window.zoomed(factor, pivot, self.whole));
    }

    fn pan(&self, share: f64) {
        self.set.emit(self.window.panned(share, self.whole));
    }
}

/// The pointers that are down, and what they have come to mean.
#[derive(Default)]
pub(super) struct Touches {
    down: Vec<(i32, Point)>,
    scrubs: bool,
    has_moved: bool,
}

impl Touches {
    /// Says whether it is a click, which is for the picture to handle.
    pub fn follow(&mut self, pointer: Pointer, axis: TimeAxis, zoom: &Zoom) -> bool {
        let at = pointer.at;
        match pointer.gesture {
            Gesture::Down => {
                let is_on_playhead = |clock: &Clock| {
                    (axis.screen_from_time(clock.time_ps()) - at.x).abs() <= 2.0 * SLOP
                };
                self.scrubs = zoom.window == zoom.whole
                    || zoom.clock.as_ref().is_some_and(is_on_playhead)
                    || !axis.plot.contains(at);
                self.has_moved = !self.down.is_empty();
                self.down.push((pointer.id, at));
            }
            Gesture::Move => self.drag(pointer, axis, zoom),
            Gesture::Up | Gesture::Cancel => self.down.retain(|(id, _)| *id != pointer.id),
            Gesture::Click => return !self.has_moved,
            Gesture::Zoom { factor } => zoom.by(factor, axis.share_from_screen(at.x)),
            Gesture::Pan { by } => zoom.pan(by / axis.plot.width),
        }
        false
    }

    fn drag(&mut self, Pointer { id, at, .. }: Pointer, axis: TimeAxis, zoom: &Zoom) {
        let Some(index) = self.down.iter().position(|it| it.0 == id) else {
            return;
        };
        let before = self.down[index].1;
        self.has_moved |= (at.x - before.x).abs() > SLOP;
        if !self.has_moved {
            return;
        }
        self.down[index].1 = at;
        if let Some((_, other)) = self.down.iter().find(|it| it.0 != id) {
            let spread = |point: Point| (point.x - other.x).abs().max(SLOP);
            zoom.by(spread(at) / spread(before), axis.share_from_screen(other.x));
            self.scrubs = false;
        } else if let Some(clock) = zoom.clock.as_ref().filter(|_| self.scrubs) {
            clock.seek(axis.time_from_screen(at.x));
        } else {
            zoom.pan((before.x - at.x) / axis.plot.width);
        }
    }
}
