//! Moves the playhead through runs. It asks for frames only while it plays.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use blockwave_scene::Moment;
use blockwave_sim::Ps;
use blockwave_state::Run;
use gloo::render::{AnimationFrame, request_animation_frame};
use yew::prelude::*;

use crate::ui::{Playhead, prefers_reduced_motion};

const WAVE_MS: f64 = 3000.0;
const SHORTEST_PLAY_MS: f64 = 5000.0;
const LONGEST_PLAY_MS: f64 = 15_000.0;
const TRIP_MS: f64 = 850.0;

/// A hidden tab gets no frames, and should carry on from where it was.
const LONGEST_FRAME_MS: f64 = 200.0;

#[derive(Clone, Default)]
pub struct Clock(Rc<Inner>);

#[derive(Default)]
struct Inner {
    runs: RefCell<Vec<Run>>,
    /// Goes a little past the end, while the last blocks travel to Done.
    time_ps: Cell<Ps>,
    end_ps: Cell<Ps>,
    ps_per_ms: Cell<f64>,
    trip_ms: Cell<f64>,
    /// The speed as a power of two.
    doublings: Cell<i32>,
    /// The user stopped it, so a new run should wait too.
    is_held: Cell<bool>,
    frame: RefCell<Option<AnimationFrame>>,
    playhead: Playhead,
}

/// A clock for these runs, which starts over when they change.
#[hook]
pub fn use_clock(runs: Vec<Run>, autoplay: bool) -> Clock {
    let clock = (*use_memo((), |()| Clock::default())).clone();
    // Loaded while rendering, so that no view paints a new run at the old one's time.
    let loaded = use_memo((runs, autoplay), |(runs, _)| {
        clock.load(runs);
        if autoplay && !clock.0.is_held.get() && !prefers_reduced_motion() {
            clock.ask_for_frame(None);
        }
        clock.0.playhead.set(clock.moment());
    });
    use_effect_with(Rc::as_ptr(&loaded), {
        let clock = clock.clone();
        move |_| clock.notify()
    });
    clock
}

/// Re-renders the component only when the value read from the clock changes.
#[hook]
pub fn use_clock_value<T: PartialEq + Clone + 'static>(
    clock: &Clock,
    read: impl Fn(&Clock) -> T + 'static,
) -> T {
    let redraw = use_force_update();
    let value = read(clock);
    let (clock, shown) = (clock.clone(), value.clone());
    use_effect(move || {
        let watched = clock.clone();
        let check = move || {
            if read(&watched) != shown {
                redraw.force_update();
            }
        };
        // The clock may have moved between the render and this effect.
        check();
        let subscription = clock.playhead().subscribe(check);
        || drop(subscription)
    });
    value
}

impl Clock {
    pub fn time_ps(&self) -> Ps {
        self.0.time_ps.get().min(self.end_ps())
    }

    pub fn end_ps(&self) -> Ps {
        self.0.end_ps.get()
    }

    pub fn playhead(&self) -> Playhead {
        self.0.playhead.clone()
    }

    fn moment(&self) -> Moment {
        Moment {
            time_ps: self.0.time_ps.get(),
            travel_ps: if self.is_playing() {
                self.travel_ps()
            } else {
                0
            },
        }
    }

    pub fn is_playing(&self) -> bool {
        self.0.frame.borrow().is_some()
    }

    pub fn has_ended(&self) -> bool {
        !self.is_playing() && self.time_ps() == self.end_ps()
    }

    pub fn doublings(&self) -> i32 {
        self.0.doublings.get()
    }

    pub fn set_doublings(&self, doublings: i32) {
        self.0.doublings.set(doublings);
        self.notify();
    }

    pub fn play(&self) {
        if self.has_ended() {
            self.0.time_ps.set(0);
        }
        self.0.is_held.set(false);
        self.ask_for_frame(None);
        self.notify();
    }

    pub fn toggle(&self) {
        if self.is_playing() {
            self.seek(self.time_ps())
        } else {
            self.play()
        }
    }

    pub fn restart(&self) {
        self.0.time_ps.set(0);
        if self.0.is_held.get() || prefers_reduced_motion() {
            self.notify()
        } else {
            self.play()
        }
    }

    /// Pauses at a time.
    pub fn seek(&self, time_ps: Ps) {
        self.0.frame.take();
        self.0.is_held.set(true);
        self.0.time_ps.set(time_ps.min(self.end_ps()));
        self.notify();
    }

    pub fn step_forward(&self) {
        let next_ps = self
            .0
            .runs
            .borrow()
            .iter()
            .filter_map(|run| run.next_event(self.time_ps()))
            .min();
        self.seek(next_ps.unwrap_or(self.end_ps()));
    }

    pub fn step_back(&self) {
        let previous_ps = self
            .0
            .runs
            .borrow()
            .iter()
            .filter_map(|run| run.previous_event(self.time_ps()))
            .max();
        self.seek(previous_ps.unwrap_or(0));
    }

    fn load(&self, runs: &[Run]) {
        let waves = |run: &Run| {
            run.kernels()
                .iter()
                .map(|kernel| kernel.waves.ceil())
                .sum::<f64>()
        };
        let play_ms = (runs.iter().map(waves).fold(0.0, f64::max) * WAVE_MS)
            .clamp(SHORTEST_PLAY_MS, LONGEST_PLAY_MS);
        let end_ps = runs.iter().map(|run| run.end_ps()).max().unwrap_or(0);
        self.0.runs.replace(runs.to_vec());
        self.0.frame.take();
        self.0.time_ps.set(0);
        self.0.end_ps.set(end_ps);
        self.0.ps_per_ms.set(end_ps as f64 / play_ms);
        self.0.trip_ms.set(if prefers_reduced_motion() {
            0.0
        } else {
            TRIP_MS
        });
    }

    /// Trips keep their length on screen in slow motion, and shorten at speed.
    fn travel_ps(&self) -> Ps {
        (self.0.trip_ms.get() * self.0.ps_per_ms.get() * 2f64.powi(self.doublings().min(0))) as Ps
    }

    fn ask_for_frame(&self, last_ms: Option<f64>) {
        let inner = Rc::downgrade(&self.0);
        let frame = request_animation_frame(move |now_ms| {
            if let Some(inner) = inner.upgrade() {
                Self(inner).tick(now_ms, last_ms);
            }
        });
        self.0.frame.replace(Some(frame));
    }

    fn tick(&self, now_ms: f64, last_ms: Option<f64>) {
        let elapsed_ms = last_ms.map_or(0.0, |last_ms| {
            (now_ms - last_ms).clamp(0.0, LONGEST_FRAME_MS)
        });
        let step_ps =
            (elapsed_ms * self.0.ps_per_ms.get() * 2f64.powi(self.doublings())).ceil() as Ps;
        let time_ps = self.0.time_ps.get().saturating_add(step_ps);
        if time_ps >= self.end_ps().saturating_add(self.travel_ps()) {
            self.0.time_ps.set(self.end_ps());
            self.0.frame.take();
        } else {
            self.0.time_ps.set(time_ps);
            self.ask_for_frame(Some(now_ms));
        }
        self.notify();
    }

    fn notify(&self) {
        self.0.playhead.set(self.moment());
        self.0.playhead.notify();
    }
}

impl PartialEq for Clock {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
