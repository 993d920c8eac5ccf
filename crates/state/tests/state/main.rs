//! Drives the page's state as the page does: fragments and actions in, places and history out.

mod actions;
mod addresses;
mod browser;
mod programs;
mod properties;
mod unfolded;
mod work;
