//! Notes the cells that a watched launch reads and writes.

use blockwave_program::{Instruction, Storage, pointer};
use blockwave_replay::{
    self as replay, Array, Cells, Fate, Layout, Memory, Refusal, Source, Write, Writer,
};

use super::{Watcher, value_of};
use crate::device::access::{Action, Job, Target};
use crate::device::pattern::Pattern;
use crate::device::rows::lanes;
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
        self.with_watcher(|core, watcher| match array {
            _ if !core.is_watched || watcher.open.is_none() => {}
            Some(array) => {
                core.note_access(watcher, array, target, pattern, job);
                core.note_own_cells(watcher, array, (target, pattern, job));
            }
            None => core.follow_local(watcher, target, pattern, job),
        });
        Ok(())
    }

    #[cold]
    pub(in crate::device) fn note_refusal(&mut self, job: &Job, lane: usize, pointer: u64) {
        self.with_watcher(|_, watcher| {
            if let Some(step) = watcher
                .replay
                .steps
                .last_mut()
                .filter(|_| watcher.open.is_some())
            {
                let first = Refusal {
                    lanes: 0,
                    lane,
                    pointer,
                    is_write: job.is_write(),
                };
                step.refusal.get_or_insert(first).lanes |= 1 << lane;
            }
        });
    }

    fn array_of(&self, watcher: &mut Watcher, target: Target, job: &Job) -> Option<usize> {
        if let Some(&known) = watcher.arrays.get(&target.object) {
            let layout = &mut watcher.replay.arrays[known].layout;
            let (own, now) = (layout.widest(), job.access.scalar);
            layout.is_mixed |= !layout.is_structure()
                && (own.bytes(), own.is_float()) != (now.bytes(), now.is_float());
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
        let (name, layout) = watcher.given.remove(&target.object).unzip();
        let variable = self.program.variables.get(target.object as usize - 1);
        // Kernels share one variable for their dynamic shared memory, each with a type of its own.
        let declared = (variable.filter(|it| it.storage != Storage::DynamicShared))
            .and_then(|it| Layout::of_structure(&it.fields, it.element_bytes.into()));
        let layout =
            (layout.flatten().or(declared)).unwrap_or_else(|| Layout::plain(job.access.scalar));
        let own_name = object.name.as_deref().map(str::to_owned);
        arrays.push(Array {
            alias: own_name
                .clone()
                .filter(|own| name.as_ref().is_some_and(|name| name != own)),
            name: (name.or(own_name)).unwrap_or_else(|| format!("array {}", arrays.len() + 1)),
            object: target.object,
            memory,
            length: layout.cell_at(object.bytes),
            width: variable
                .and_then(|it| it.row_bytes)
                .map(|row| layout.cell_at(row).max(1)),
            layout,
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
        let (object, layout) = (
            &self.machine.memory.objects[target.object as usize],
            &array.layout,
        );
        let (site, block, mut last) = (self.site(), self.block.index, None);
        for (lane, cell) in cells(layout, (target, pattern, job)) {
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
                    .keep(cell, layout.widest(), |cell| value_of(object, layout, cell));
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
        &mut self,
        watcher: &mut Watcher,
        number: usize,
        (target, pattern, job): (Target, &Pattern, &Job),
    ) {
        let replay::Replay {
            arrays,
            sources,
            steps,
            ..
        } = &mut watcher.replay;
        let (array, step) = (&mut arrays[number], steps.len() - 1);
        let notes = &mut watcher.warps[self.warp.number as usize];
        let (layout, view) = (&array.layout, self.view(target).ok());
        for (lane, cell) in cells(layout, (target, pattern, job)) {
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
            let (offset, scalar) = (layout.offset_of(cell), layout.field(cell).scalar);
            let start = target.start + u64::from(pattern.offsets[lane]);
            let is_whole = start <= offset
                && offset + u64::from(scalar.bytes()) <= start + u64::from(job.bytes());
            let value = (view.as_ref().filter(|_| is_whole))
                .and_then(|view| view.0.load(lane, offset, scalar));
            let lane = lane as u8;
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

/// Each active lane, with each cell that it uses.
fn cells(
    layout: &Layout,
    (target, pattern, job): (Target, &Pattern, &Job),
) -> impl Iterator<Item = (usize, u64)> {
    lanes(pattern.mask).flat_map(move |lane| {
        let cells = layout.cells_in(target.start + u64::from(pattern.offsets[lane]), job.bytes());
        cells.map(move |cell| (lane, cell))
    })
}
