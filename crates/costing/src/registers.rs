//! Estimates a kernel's registers, from the most values that it holds at one time.

use crate::loops::Loops;
use crate::remains::Life;

/// The compiler gives every kernel at least so many.
const FEWEST: u32 = 16;
const MOST: u32 = 255;
/// For addresses, the stack and the result that is being worked out.
const SPARE: u32 = 9;
/// With more, an SM can't be full. So the compiler starts fewer loads early rather than pass it.
pub const USUAL_LIMIT: u32 = 32;

pub fn estimate(loops: &Loops, lives: &[Life], array_registers: u32, loads_in_flight: u32) -> u32 {
    let mut changes: Vec<(usize, i64)> = Vec::new();
    for life in lives {
        // A value from before a loop is needed again in the next round.
        let around = loops.around(life.to).map(|number| &loops.all[number]);
        let ends = around.filter(|it| life.from < it.top).map(|it| it.back);
        let registers = i64::from(life.registers);
        changes.extend([
            (life.from, registers),
            (ends.fold(life.to, usize::max), -registers),
        ]);
    }
    changes.sort_unstable();
    let held = changes.iter().scan(0, |held, change| {
        *held += change.1;
        Some(*held)
    });
    let needed = SPARE + array_registers + held.max().unwrap_or(0).max(0) as u32;
    let wanted = needed + 2 * loads_in_flight.saturating_sub(2);
    wanted.min(needed.max(USUAL_LIMIT)).clamp(FEWEST, MOST)
}
