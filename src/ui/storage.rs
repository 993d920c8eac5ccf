//! The browser's two stores. Either may be blocked, as in a sandboxed frame.

use gloo::utils::window;
use web_sys::Storage;

/// Shared by all tabs, and kept when they close.
pub fn lasting() -> Option<Storage> {
    window().local_storage().ok()?
}

/// Outlasts only a reload.
pub fn of_this_tab() -> Option<Storage> {
    window().session_storage().ok()?
}
