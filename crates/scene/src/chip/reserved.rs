//! Shows for whom an SM is reserved.

use blockwave_gpu::partitions::Partition;
use blockwave_sim::Trace;
use blockwave_trace::Reasons;

use super::floor::Cell;
use crate::{Ink, Label, Scene, Tone, kernel_ink};

/// The process whose green context or MIG instance an SM belongs to.
fn owner(trace: &Trace, sm: u32) -> Option<usize> {
    let reserves = |process: &usize| {
        Reasons(trace)
            .partition(*process)
            .is_some_and(|it| it != Partition::Rest)
    };
    (0..trace.processes().len())
        .filter(reserves)
        .find(|&it| trace.processes()[it].may_use(sm))
}

/// In the colour of the owner's first kernel.
pub(super) fn draw_frame(scene: &mut Scene, trace: &Trace, cell: &Cell) {
    if let Some(process) = owner(trace, cell.sm) {
        let first = trace.kernels().iter().position(|it| it.process == process);
        let ink = first.map_or(Ink::Muted, |kernel| kernel_ink(trace, kernel, Tone::Strong));
        scene.outline(
            cell.frame,
            cell.radius(),
            ink,
            if cell.frame.height < 30.0 { 1.2 } else { 2.0 },
        );
    }
}

/// For an SM that holds no block. Says whether it is reserved.
pub(super) fn draw_owner(scene: &mut Scene, trace: &Trace, cell: &Cell) -> bool {
    let Some(name) = owner(trace, cell.sm).map(|process| &trace.processes()[process].name) else {
        return false;
    };
    let wordings = [
        format!("reserved for {name}"),
        format!("for {name}"),
        name.clone(),
    ];
    let _ = wordings
        .into_iter()
        .any(|words| scene.label_inside(cell.interior, Label::unplaced(words).size(10.5)));
    true
}

pub(super) fn key(trace: &Trace) -> Option<&'static str> {
    Reasons(trace)
        .partition(0)
        .map(|_| "A coloured frame marks a reserved SM. ")
}
