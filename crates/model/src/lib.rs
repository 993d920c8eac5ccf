//! Block times that follow from what each thread does.
//!
//! A block alone on the GPU takes its *latency*. It also draws on things that have a rate: some of
//! its SM, some of the whole GPU. Its time is a soft maximum of its latency and of the time that
//! each of those needs for all who share it. `docs/model.md` gives the reasoning and the errors.

mod bottleneck;
mod constants;
mod cost;
mod counted;
mod machine;
mod pace;
mod warps;

pub use bottleneck::{Analysis, Bottleneck, Limit, Resource, Term};
pub use constants::{Constant, calibration, constants, constants_with_bases, guesses};
pub use cost::BlockCost;
pub use counted::{BlockWork, Crowd, Latencies, Unit};
pub use pace::{Demand, Model, Resident};
pub use warps::{WarpState, WarpTime};
