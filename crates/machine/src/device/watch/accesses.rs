//! Notes the cells that a watched launch reads and writes.

use blockwave_program::{Instruction, pointer};
use blockwave_replay::{self as replay, Array, Cells, Fate, Memory, Source, Write, Writer};

use super::{Watcher, value_of};
use crate::device::access::{Action, Job, Target};
use crate::device::pattern::Pattern;
use crate::device::rows::{LANES, lanes};
use crate::device::{Core, Stop};
use crate::memory::Space;

/// What is kept of a launch: pages of cells, twice as many for the watched block's sake, and arrays.
const MOST_PAGES: usize = 3_200;
const MOST_ARRAYS: usize = 12;

impl Core<'_, '_> {
    /// In place of the plain transfer.
    #[cold]
    pub(in crate::device) fn transfer_watched(
        &mut self,
        target: Target,
        pattern: &mut Pattern,
        job: &mut Job,
    ) -> Result<(), Stop> {
        let mut array = None;
        self.with_watcher(|core, watcher| {
            array = core.array_of(watcher, target, job);
            array.inspect(|&array| core.note_cells(watcher, array, target, pattern, job));
        });
        self.move_values(target, pattern, job)?;
        let mut values = [None; LANES];
        if self.is_watched && job.is_write() {
            let view = self.view(target)?.0;
            let offset = |lane| target.start + u64::from(pattern.offsets[lane]);
            lanes(pattern.mask)
                .for_each(|lane| values[lane] = view.load(lane, offset(lane), job.access.scalar));
        }
        self.with_watcher(|core, watcher| match array {
            _ if !core.is_watched || watcher.open.is_none() => {}
            Some(array) => {
                core.note_access(watcher, array, target, pattern, job);
                core.note_own_cells(watcher, array, (target, pattern, job), &values);
            }
            None => core.follow_local(watcher, target, pattern, job),
        });
        Ok(())
    }

    fn array_of(&self, watcher: &mut Watcher, target: Target, job: &Job) -> Option<usize> {
        if let Some(&known) = watcher.arrays.get(&target.object) {
            return Some(known);
        }
        let (object, arrays) = (
            &self.machine.memory.objects[target.object as usize],
            &mut watcher.replay.arrays,
        );
        let memory = match target.space {
            _ if arrays.len() >= MOST_ARRAYS => return None,
            Space::Local | Space::Text => return None,
            // This is the launch's copy of a structure that the kernel is given.
            Space::Constant if object.is_allocation => return None,
            Space::Constant => Memory::Constant,
            Space::Shared => Memory::Shared,
            _ => Memory::Global,
        };
        let name =
            (watcher.names.get(&target.object).map(String::as_str)).or(object.name.as_deref());
        let variable = self.program.variables.get(target.object as usize - 1);
        let bytes = u64::from(job.bytes());
        arrays.push(Array {
            name: name.map_or_else(|| format!("array {}", arrays.len() + 1), str::to_owned),
            object: target.object,
            memory,
            scalar: job.access.scalar,
            length: object.bytes / bytes,
            width: variable
                .and_then(|it| it.row_bytes)
                .map(|row| (row / bytes).max(1)),
            range: [0.0; 2],
            cells: Cells::default(),
            own: Default::default(),
        });
        watcher.arrays.insert(target.object, arrays.len() - 1);
        Some(arrays.len() - 1)
    }

    /// For any block, before the access.
    fn note_cells(
        &self,
        watcher: &mut Watcher,
        array: usize,
        target: Target,
        pattern: &Pattern,
        job: &Job,
    ) {
        let array = &mut watcher.replay.arrays[array];
        if array.memory == Memory::Shared {
            return;
        }
        let (object, scalar) = (
            &self.machine.memory.objects[target.object as usize],
            array.scalar,
        );
        let (site, block, mut last) = (self.site(), self.block.index, None);
        for lane in lanes(pattern.mask) {
            let cell = array.cell_at(target.start + u64::from(pattern.offsets[lane]));
            if last.replace(cell) == Some(cell) && !job.is_write() {
                continue;
            }
            if !array.cells.holds(cell) {
                if watcher.pages >= MOST_PAGES << u8::from(self.is_watched) {
                    array.cells.is_partial = true;
                    continue;
                }
                watcher.pages += 1;
                array
                    .cells
                    .keep(cell, scalar, |cell| value_of(object, scalar, cell));
            }
            let thread = self.warp.thread(lane) as u16;
            match job.is_write() {
                true => array.cells.note_write(
                    cell,
                    Writer {
                        block,
                        thread,
                        site,
                    },
                ),
                false => array.cells.note_read(cell, block),
            }
        }
    }

    fn note_access(
        &self,
        watcher: &mut Watcher,
        array: usize,
        target: Target,
        pattern: &mut Pattern,
        job: &Job,
    ) {
        let (width, request) = (job.access.request_bytes, pattern.request);
        // The later parts of a wide request have been noted with its first.
        let Some(step) = watcher.replay.steps.last_mut().filter(|_| width > 0) else {
            return;
        };
        let cost = pattern.cost_with_width(target.space == Space::Shared, target.start, width);
        let is_plain = matches!(
            self.program.code[self.path.pc as usize],
            Instruction::Load { .. } | Instruction::Store { .. }
        );
        step.accesses.push(replay::Access {
            array,
            action: match job.action {
                Action::Load => replay::Action::Read,
                Action::Store => replay::Action::Write,
                Action::Atomic(_) => replay::Action::Atomic,
            },
            lanes: pattern.mask,
            start: target.start,
            offsets: pattern.offsets,
            bytes: width.into(),
            cost: cost.units.into(),
            best: cost.best.into(),
            fate: match is_plain {
                true if request.width > width => Fate::Joined,
                true if request.share < 1.0 || request.skips_repeats => Fate::Kept,
                _ => Fate::AsWritten,
            },
        });
    }

    fn note_own_cells(
        &self,
        watcher: &mut Watcher,
        number: usize,
        (target, pattern, job): (Target, &Pattern, &Job),
        values: &[Option<u64>; LANES],
    ) {
        let replay::Replay {
            arrays,
            sources,
            steps,
            ..
        } = &mut watcher.replay;
        let (array, step) = (&mut arrays[number], steps.len() - 1);
        let notes = &mut watcher.warps[self.warp.number as usize];
        for lane in lanes(pattern.mask) {
            let cell = array.cell_at(target.start + u64::from(pattern.offsets[lane]));
            let own = array.own.entry(cell).or_default();
            let earlier = own.writes.last().map_or(Source::default(), |it| it.source);
            let source = match job.action {
                Action::Load => {
                    own.first_read.get_or_insert(step);
                    let itself = sources.cell(number, cell);
                    notes.sources(job.row)[lane] = sources.both(itself, earlier);
                    continue;
                }
                Action::Store => notes.sources(job.row)[lane],
                Action::Atomic(update) => sources.both(earlier, notes.sources(update.value)[lane]),
            };
            let (value, lane) = (
                values[lane].filter(|_| job.bytes() == array.scalar.bytes()),
                lane as u8,
            );
            own.writes.push(Write {
                step,
                lane,
                value,
                source,
            });
        }
    }

    fn follow_local(&self, watcher: &mut Watcher, target: Target, pattern: &Pattern, job: &Job) {
        let sources = watcher.warps[self.warp.number as usize].sources(job.row);
        for lane in lanes(pattern.mask) {
            let place =
                pointer::to_object(target.object) + target.start + u64::from(pattern.offsets[lane]);
            let key = (self.warp.thread(lane), place);
            match job.is_write() {
                true => drop(watcher.locals.insert(key, sources[lane])),
                false => sources[lane] = watcher.locals.get(&key).copied().unwrap_or_default(),
            }
        }
    }
}
