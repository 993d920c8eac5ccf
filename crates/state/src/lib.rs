//! The page's state, without the browser. A [`State`] holds the [`Place`] where the user is, and
//! changes only by an [`Action`]. What takes long to derive from it is [`work`].

mod action;
mod desk;
pub mod place;
mod prepared;
mod scratch;
mod shared;
mod state;
pub mod unfolded;
pub mod work;

pub use action::{Action, Step};
pub use desk::{Command, Desk, Phase};
pub use place::Place;
pub use prepared::Prepared;
pub use scratch::{Bench, Scratch};
pub use shared::{Run, Shared};
pub use state::State;
