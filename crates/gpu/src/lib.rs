//! GPUs as data: limits, layout, quirks, rates and what each rests on, and what fits on an SM.

mod board;
pub mod bus;
mod capability;
pub mod clusters;
pub mod design;
mod device;
mod floorplan;
mod generations;
mod grade;
mod limits;
mod modes;
mod mps;
pub mod occupancy;
pub mod overheads;
pub mod partitions;
mod preset_names;
mod presets;
mod spec;

pub use board::Board;
pub use capability::Capability;
pub use device::{Gpu, MAX_SM_COUNT};
pub use floorplan::{Floorplan, assumed_gpcs, sms_by_whole_gpcs};
pub use grade::{Basis, Grade};
pub use limits::{Limits, RegisterAllocation, SHARED_BYTES_WITHOUT_OPT_IN, WARP_SIZE};
pub use modes::{Arithmetic, Scheduler, Sharing};
pub use spec::GpuSpec;
