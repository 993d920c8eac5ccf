//! Simulating a scenario and playing its trace: the views that every tab shows a run in.

mod block_table;
mod chip_view;
mod clock;
mod concealed;
mod narration;
mod per_sm_view;
mod props;
mod schedule_marks;
mod schedule_view;
mod selection;
mod simulation;
mod stage;
mod timeline_view;
mod transport;
mod zoom;

pub use clock::{Clock, use_clock, use_clock_value};
pub use concealed::use_concealed;
pub use props::Reveal;
pub use schedule_view::ScheduleView;
pub use selection::Selection;
pub use simulation::{Outcome, use_simulation};
pub use stage::{Stage, View};
pub use transport::Transport;
