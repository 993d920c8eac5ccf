//! Playback that the eye can follow. Wherever blocks come or go, the clock holds, and they move one
//! at a time: first those that have finished, then those that start.

mod kernel_lines;
mod moves;
mod narration;
mod pace;
mod player;
mod waves;

use blockwave_sim::Ps;

pub use self::kernel_lines::kernel_lines;
pub(crate) use self::moves::{Move, Way};
pub use self::narration::narrate;
pub(crate) use self::pace::MOST_DEALT_SMS;
pub use self::player::Reel;
pub(crate) use self::waves::wave_size;

/// What a picture shows: a time, and how far the moves of that instant have come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cue {
    pub time_ps: Ps,
    /// How many of the instant's moves have been made. `None` shows them all made, and singles
    /// none out.
    pub moved: Option<usize>,
    /// From 0 to 1, while the next move's block is in the air.
    pub flight: Option<f64>,
    /// The moves come too fast for each to be named.
    pub is_hurried: bool,
}

impl Cue {
    pub fn at(time_ps: Ps) -> Self {
        Self {
            time_ps,
            ..Self::default()
        }
    }

    /// Whether whole waves pass too quickly for single blocks to be seen.
    pub(crate) fn is_blurred(self) -> bool {
        self.is_hurried && self.moved.is_none()
    }

    /// The position among the instant's moves of the one to look at.
    pub(crate) fn featured(self) -> Option<usize> {
        match self.flight {
            Some(_) => self.moved,
            None => self.moved?.checked_sub(1),
        }
    }
}
