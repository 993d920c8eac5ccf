//! A run in plain words.

mod block;
mod cause;
mod deadlock;
mod division;
mod notes;
mod one_kernel;
mod placement;
mod released;
mod summary;
mod waiting;
mod worked;

pub use block::block_story;
pub use deadlock::deadlock_story;
pub(crate) use notes::guessed_speed;
pub use notes::{notes, overhead_notes};
pub use placement::{arrival, departure, unseen_move};
pub use summary::{summary, worked_summary};
pub use waiting::{kernel_placing, kernel_queued, kernel_state, turn_taking};
pub use worked::Worked;

use blockwave_base::BlockId;
use blockwave_base::text::count;
use blockwave_trace::{Reasons, Trace};

/// A kernel's name, with its round and process where the name alone could mean several.
pub fn kernel_label(trace: &Trace, kernel: usize) -> String {
    let this = &trace.kernels()[kernel];
    let mut namesakes = trace.kernels().iter().filter(|it| it.name == this.name);
    let mut details = Vec::new();
    if namesakes.clone().any(|it| it.process != this.process) {
        details.push(trace.processes()[this.process].name.clone());
    }
    if (namesakes.clone()).any(|it| it.process == this.process && it.source != this.source) {
        details.push(format!("kernel {}", count(this.source as u64 + 1)));
    }
    if namesakes.any(|it| it.source == this.source && it.round != this.round) {
        let part = Reasons(trace).schedule().map_or("round", |_| "chunk");
        details.push(format!("{part} {}", count(this.round + 1)));
    }
    match details.is_empty() {
        true => this.name.clone(),
        false => format!("{} ({})", this.name, details.join(", ")),
    }
}

/// `block 11`, with its kernel if that is not the one being spoken of.
fn block_label(trace: &Trace, id: BlockId, own_kernel: usize) -> String {
    match id.kernel == own_kernel {
        true => format!("block {}", id.index),
        false => format!("block {} of {}", id.index, kernel_label(trace, id.kernel)),
    }
}

fn is_capped(trace: &Trace, process: usize) -> bool {
    trace.processes()[process].sm_count < trace.gpu().sm_count
}

/// The first word for one, and the second for any other number.
fn agree(number: u64, one: &'static str, several: &'static str) -> &'static str {
    if number == 1 { one } else { several }
}

/// A kernel at the start of a sentence.
fn kernel_subject(trace: &Trace, kernel: usize) -> String {
    match kernel_label(trace, kernel) {
        label if label.starts_with("kernel") => format!("The {label}"),
        label => format!("Kernel {label}"),
    }
}
