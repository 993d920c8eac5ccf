//! When the work that a host asks of a GPU starts and ends: its calls, the order of its streams, and the
//! copy engines. Programs and scenarios both go through one [`Timeline`], which writes a [`Schedule`].

mod order;
mod queues;
mod request;
mod schedule;
mod script;
mod timeline;

pub use order::{DEFAULT_STREAM, Stream, StreamOrder};
pub use request::{Request, TaskId};
pub use schedule::{Call, Cause, Direction, Item, Kind, Schedule, Task};
pub use script::{Script, Step};
pub use timeline::{MOST_LOGGED, ORDER_KNOWN_WITHIN, Timeline};
