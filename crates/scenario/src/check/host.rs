//! The host's calls around one kernel.

use blockwave_base::text::{bytes, count};

use super::kernel::Fault;
use crate::Scenario;
use crate::host::{Host, MOST_CHUNKS, has_host};

/// More than any GPU holds.
const MOST_BYTES: u64 = 1 << 40;

/// Gives the position of the kernel that it waits for through events.
pub(super) fn check_host(scenario: &Scenario, index: usize) -> Result<Option<usize>, Fault> {
    let kernel = &scenario.kernels[index];
    if kernel.wait.is_some() && has_host(scenario) {
        let message = "Blockwave can't simulate a wait on a flag together with copies. Remove one of the two.";
        return Err(("wait", message.to_owned()));
    }
    let Some(host) = &kernel.host else {
        return Ok(None);
    };
    let has_rounds =
        (scenario.processes.iter()).any(|it| it.repeat.is_some_and(|rounds| rounds > 1));
    if scenario.processes.len() > 1 || has_rounds {
        let message = "Blockwave simulates copies for one process with one round. Remove the copies, or the other processes and rounds.";
        return Err(("host", message.to_owned()));
    }
    check_amounts(host)?;
    if kernel.items.is_some() && host.chunks > Some(1) {
        let message = "A kernel with work items can't be split into chunks.";
        return Err(("host.chunks", message.to_owned()));
    }
    if host.graph && host.pageable {
        let message = "Blockwave simulates a graph's copies only with pinned memory.";
        return Err(("host.pageable", message.to_owned()));
    }
    let awaited = host.after.as_ref().map(|name| {
        let earlier = (0..index).rfind(|&other| scenario.kernel_name(other) == *name);
        earlier.ok_or_else(|| {
            (
                "host.after",
                format!("No earlier kernel is named \"{name}\"."),
            )
        })
    });
    awaited.transpose()
}

fn check_amounts(host: &Host) -> Result<(), Fault> {
    for (field, amount) in [
        ("host.memset_bytes", host.memset_bytes),
        ("host.to_gpu_bytes", host.to_gpu_bytes),
        ("host.to_host_bytes", host.to_host_bytes),
    ] {
        if amount > MOST_BYTES {
            return Err((field, format!("The limit is {}.", bytes(MOST_BYTES))));
        }
    }
    for (field, noun, number) in [
        ("host.chunks", "chunks", host.chunks),
        ("host.streams", "streams", host.streams),
    ] {
        if let Some(number) = number.filter(|it| !(1..=MOST_CHUNKS).contains(it)) {
            return Err((
                field,
                format!("Choose 1 to {MOST_CHUNKS} {noun}, not {}.", count(number)),
            ));
        }
    }
    Ok(())
}
