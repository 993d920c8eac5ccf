//! Finds work in two streams that uses the same memory, with no wait between the two.
//!
//! Work is executed in the order of its calls, so without this check a missing wait would give the right result.

use blockwave_host::{ORDER_KNOWN_WITHIN, TaskId};
use blockwave_machine::{Finding, Kind, Stretch};
use blockwave_program::Site;

use crate::process::Process;

/// Of each task, so that the search stays quick.
const MOST_STRETCHES: usize = 16;

/// Work that the host has not waited for yet.
pub struct Unawaited {
    pub task: TaskId,
    site: Site,
    used: Vec<Stretch>,
}

/// `task` is the last one that was asked for.
pub fn check(process: &mut Process, task: TaskId, site: Site, mut used: Vec<Stretch>) {
    used.truncate(MOST_STRETCHES);
    let cuda = &mut process.cuda;
    cuda.unawaited
        .retain(|it| it.task + ORDER_KNOWN_WITHIN > task);
    let mut unordered = cuda
        .unawaited
        .iter()
        .rev()
        .filter(|it| cuda.timeline.may_overtake(it.task));
    let mut work = 0;
    let clash = unordered.find_map(|earlier| {
        work += earlier.used.len() * used.len();
        Some((earlier.site, shared_place(&earlier.used, &used)?))
    });
    cuda.unawaited.push(Unawaited { task, site, used });
    process.machine.budget.spend(work as u64);
    if let Some((other_site, pointer)) = clash.filter(|_| !process.machine.is_sampled()) {
        let message = format!(
            "This work and earlier work from line {} both use {}, and at least one of them writes it. Nothing makes one wait for the other, so a real GPU may do them in either order.",
            other_site.line,
            process.array_in_words(pointer, None)
        );
        let advice = "Put both in one stream, or record an event after the first and wait for it with cudaStreamWaitEvent.";
        let array = process
            .machine
            .memory
            .describe(pointer)
            .and_then(|place| place.name.map(str::to_owned));
        process.machine.findings.add(Finding {
            other_site: Some(other_site),
            array,
            ..Finding::new(Kind::Race, site, message, advice)
        });
    }
}

fn shared_place(earlier: &[Stretch], later: &[Stretch]) -> Option<u64> {
    let pairs = earlier
        .iter()
        .flat_map(|one| later.iter().map(move |other| (one, other)));
    let mut with_a_write = pairs.filter(|(one, other)| one.is_written || other.is_written);
    with_a_write.find_map(|(one, other)| {
        let start = one.pointers.start.max(other.pointers.start);
        (start < one.pointers.end.min(other.pointers.end)).then_some(start)
    })
}
