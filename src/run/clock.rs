//! Plays a reel of runs in real time. It asks for frames only while something moves.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use blockwave_scene::reel::Reel;
use blockwave_sim::{BlockId, Ps};
use blockwave_state::Run;
use gloo::render::{AnimationFrame, request_animation_frame};
use yew::prelude::*;

use crate::ui::{Playhead, prefers_reduced_motion};

/// A hidden tab gets no frames, and should carry on from where it was.
const LONGEST_FRAME_MS: f64 = 200.0;

#[derive(Clone, Default)]
pub struct Clock(Rc<Inner>);

#[derive(Default)]
struct Inner {
    reel: RefCell<Reel<Run>>,
    /// The user stopped it, so a new run should wait too.
    is_held: Cell<bool>,
    /// The frames are only for the flight of one step's block.
    is_stepping: Cell<bool>,
    frame: RefCell<Option<AnimationFrame>>,
    playhead: Playhead,
}

/// A clock for these runs, which starts over when they change.
#[hook]
pub fn use_clock(runs: Vec<Run>, autoplay: bool) -> Clock {
    let clock = (*use_memo((), |()| Clock::default())).clone();
    // Loaded while rendering, so that no view paints a new run at the old one's time.
    let loaded = use_memo((runs, autoplay), |(runs, _)| {
        let has_motion = !prefers_reduced_motion();
        let mut reel = Reel::new(runs.clone(), has_motion);
        (reel.followed, reel.doublings) = (clock.0.reel.borrow().followed, clock.doublings());
        clock.0.frame.take();
        clock.0.is_stepping.set(false);
        if autoplay && has_motion && !clock.0.is_held.get() {
            reel.rewind();
            clock.ask_for_frame(None);
        }
        clock.0.playhead.set(reel.cue());
        clock.0.reel.replace(reel);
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
        self.0.reel.borrow().cue().time_ps
    }

    pub fn end_ps(&self) -> Ps {
        self.0.reel.borrow().end_ps()
    }

    pub fn playhead(&self) -> Playhead {
        self.0.playhead.clone()
    }

    pub fn is_playing(&self) -> bool {
        self.0.frame.borrow().is_some() && !self.0.is_stepping.get()
    }

    /// Whether a block is flying, or time is passing.
    pub fn is_moving(&self) -> bool {
        self.0.frame.borrow().is_some()
    }

    pub fn has_ended(&self) -> bool {
        !self.is_playing() && self.0.reel.borrow().has_ended()
    }

    /// Whether playing shows the blocks' moves one at a time.
    pub fn deals(&self) -> bool {
        self.0.reel.borrow().deals()
    }

    /// Whether time stands still for blocks to move.
    pub fn holds(&self) -> bool {
        self.0.reel.borrow().holds_clock()
    }

    pub fn doublings(&self) -> i32 {
        self.0.reel.borrow().doublings
    }

    pub fn set_doublings(&self, doublings: i32) {
        self.0.reel.borrow_mut().doublings = doublings;
        self.notify();
    }

    /// Gives a block of the run at this position a slow flight.
    pub fn follow(&self, block: Option<(usize, BlockId)>) {
        self.0.reel.borrow_mut().followed = block;
    }

    pub fn play(&self) {
        if self.has_ended() {
            self.0.reel.borrow_mut().rewind();
        }
        self.0.is_held.set(false);
        self.0.is_stepping.set(false);
        self.ask_for_frame(None);
        self.notify();
    }

    pub fn play_from_start(&self) {
        self.0.reel.borrow_mut().rewind();
        self.play();
    }

    pub fn toggle(&self) {
        if self.is_playing() {
            self.stop_and(Reel::rest)
        } else {
            self.play()
        }
    }

    pub fn restart(&self) {
        if self.0.is_held.get() || prefers_reduced_motion() {
            self.stop_and(Reel::rewind)
        } else {
            self.play_from_start()
        }
    }

    /// Pauses at a time.
    pub fn seek(&self, time_ps: Ps) {
        self.stop_and(|reel| reel.seek(time_ps));
    }

    pub fn step_forward(&self) {
        let is_stepping = self.is_moving() && self.0.is_stepping.get();
        let mut is_in_air = false;
        self.stop_and(|reel| {
            // Quick presses each count, so the last one's block lands at once.
            if is_stepping {
                reel.land(f64::MAX);
            }
            is_in_air = reel.step_forward();
        });
        if is_in_air {
            self.0.is_stepping.set(true);
            self.ask_for_frame(None);
            self.notify();
        }
    }

    pub fn step_back(&self) {
        self.stop_and(Reel::step_back);
    }

    pub fn wave_forward(&self) {
        self.stop_and(Reel::wave_forward);
    }

    pub fn wave_back(&self) {
        self.stop_and(Reel::wave_back);
    }

    fn stop_and(&self, change: impl FnOnce(&mut Reel<Run>)) {
        self.0.frame.take();
        self.0.is_held.set(true);
        change(&mut self.0.reel.borrow_mut());
        self.notify();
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
        let mut reel = self.0.reel.borrow_mut();
        let goes_on = if self.0.is_stepping.get() {
            elapsed_ms == 0.0 || reel.land(elapsed_ms)
        } else {
            reel.play(elapsed_ms);
            !reel.has_ended()
        };
        drop(reel);
        if goes_on {
            self.ask_for_frame(Some(now_ms));
        } else {
            self.0.frame.take();
        }
        self.notify();
    }

    fn notify(&self) {
        let cue = self.0.reel.borrow().cue();
        self.0.playhead.set(cue);
        self.0.playhead.notify();
    }
}

impl PartialEq for Clock {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
