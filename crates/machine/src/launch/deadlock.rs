//! Finds out whom the blocks of a deadlock wait for, and says so.

use blockwave_base::text::{count, plural};
use blockwave_program::Site;

use super::result::Deadlock;
use crate::device::{Block, Context, Polled, Stop};
use crate::findings::element;
use crate::machine::Trust;

/// Of the budget: what the whole search may take, and what one block may.
const SEARCH_UNITS: u64 = 100_000_000;
const BLOCK_UNITS: u64 = SEARCH_UNITS / 10;

/// `waiting` all spin, and the blocks from `started` on can't start.
pub(super) fn explain(waiting: &[&Block], started: u64, context: &mut Context) -> Deadlock {
    let (first, blocks) = (waiting[0], context.grid.shape.blocks());
    let (site, polled) = (
        first.site(context.program),
        first.polled().collect::<Vec<_>>(),
    );
    let place = polled.first().and_then(|polled| {
        let object = context.machine.memory.object(polled.pointer)?;
        Some(element(object, polled.offset(), polled.bytes.into()))
    });
    let for_block = find_writer(&polled, started, context);
    let who = match waiting.len() as u64 - 1 {
        0 => format!("Block {} waits", count(first.index())),
        others => format!(
            "Block {} and {} wait",
            count(first.index()),
            plural(others, "other block")
        ),
    };
    let (Site { line, .. }, place) = (site, place.unwrap_or_else(|| "memory".to_owned()));
    let why = match for_block {
        Some(block) => format!(
            "Block {} would change it, but this GPU can't start that block while the waiting ones keep \
             their places. CUDA does not promise that blocks run at the same time, so use two launches.",
            count(block)
        ),
        None if started < blocks => format!(
            "No running block will change it, and {} can't start.",
            plural(blocks - started, "block")
        ),
        None => "No thread is left that could change it.".to_owned(),
    };
    Deadlock {
        site,
        waiting_blocks: waiting.iter().map(|block| block.index()).collect(),
        for_block,
        message: format!("{who} on line {line} for {place} to change. {why}"),
    }
}

/// Tries the blocks that can't start, the likeliest first. Nothing that they do is shown.
fn find_writer(polled: &[Polled], started: u64, context: &mut Context) -> Option<u64> {
    let Context {
        program,
        machine,
        grid,
        ..
    } = context;
    let (findings, trust, watcher) = (machine.findings.clone(), machine.trust, grid.watcher.take());
    let blocks = grid.shape.blocks();
    let end = machine
        .budget
        .spent()
        .saturating_add(SEARCH_UNITS.min(machine.budget.left()));
    machine.trust = Trust::Nothing;
    let mut unstarted = started..blocks;
    let likeliest = [unstarted.next(), unstarted.next_back()];
    let (mut block, mut writer) = (Block::default(), None);
    for index in likeliest.into_iter().flatten().chain(unstarted) {
        let mut context = Context {
            until: end.min(machine.budget.spent().saturating_add(BLOCK_UNITS)),
            natives: &mut |_| Ok(0),
            program,
            machine,
            grid,
        };
        block.start(&mut context, index, 0, 0);
        let outcome = super::alone::run(&mut block, &mut context, &mut 0);
        if polled.iter().any(|it| it.has_changed(&machine.memory)) {
            writer = Some(index);
        }
        if writer.is_some()
            || machine.budget.spent() >= end
            || matches!(outcome, Err(Stop::Halted(_)))
        {
            break;
        }
    }
    (machine.findings, machine.trust, grid.watcher) = (findings, trust, watcher);
    writer
}
