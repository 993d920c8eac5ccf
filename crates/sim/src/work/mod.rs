//! Block times that follow from what each thread does.

mod kernels;

pub use kernels::{CustomWork, Work};
