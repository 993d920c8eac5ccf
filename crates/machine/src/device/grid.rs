//! What all the blocks of a launch share.

use std::ops::Range;

use blockwave_base::Ps;
use blockwave_model::Latencies;
use blockwave_program::{Program, pointer};
use blockwave_replay::coordinates;

use super::forms::Form;
use super::rows::{LANES, Row};
use super::warp::{KERNEL_BASE, Storage};
use super::watch::Watcher;
use crate::findings::Thread;
use crate::launch::Stretch;
use crate::memory::{Full, Object, Quota};
use crate::races::{MOST_CHUNKS, Shadow};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub launch: u32,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub sm_count: u32,
    pub shared_bytes: u64,
    pub clock_mhz: u32,
    pub start_ps: Ps,
    pub latencies: Latencies,
    /// An SM runs several of them, so most find small arrays in its L1.
    pub has_many_blocks: bool,
}

#[derive(Debug)]
pub(crate) struct Grid {
    pub shape: Shape,
    pub watcher: Option<Box<Watcher>>,
    /// Whether a block has written to global memory since this was last cleared.
    pub has_stored: bool,
    pub function: u32,
    pub(super) notes: Vec<Notes>,
    pub(super) chunks_left: usize,
    /// For each warp, `threadIdx` along each axis.
    pub(super) thread_indices: Vec<[Row; 3]>,
    /// Their forms, once a warp has asked.
    pub(super) thread_forms: Vec<[Option<Form>; 3]>,
    pub(super) spare: Vec<Storage>,
    /// The arguments, each with whether the kernel overwrites it.
    arguments: Vec<(u64, bool)>,
    /// What the launch has taken of the quota.
    held_bytes: u64,
}

/// About one object in global memory.
#[derive(Debug, Default)]
pub(super) struct Notes {
    object: u32,
    pub shadow: Shadow,
    /// Kept where the host can see the object.
    pub written: Option<Range<u64>>,
    /// By atomics.
    pub updated: Option<Range<u64>>,
    /// One unbroken stretch that plain loads have read, and one that plain stores have changed.
    pub surely_used: [Range<u64>; 2],
}

impl Shape {
    pub fn threads(&self) -> u32 {
        self.block.iter().product()
    }

    pub fn blocks(&self) -> u64 {
        self.grid.into_iter().map(u64::from).product()
    }

    pub fn thread(&self, block: u64, thread: u32) -> Thread {
        Thread {
            launch: self.launch,
            block: coordinates(block, self.grid),
            thread: coordinates(thread.into(), self.block),
        }
    }

    pub(super) fn cycles(&self, time_ps: Ps) -> u64 {
        (u128::from(time_ps) * u128::from(self.clock_mhz) / 1_000_000) as u64
    }
}

impl Grid {
    pub fn new(program: &Program, function: u32, shape: Shape, arguments: &[u64]) -> Self {
        let kernel = &program.functions[function as usize];
        let mut arguments: Vec<_> = arguments.iter().map(|&value| (value, false)).collect();
        let code = &program.code[kernel.entry as usize..kernel.end as usize];
        for register in code.iter().filter_map(|instruction| instruction.result()) {
            if let Some((_, is_overwritten)) = arguments.get_mut(usize::from(register)) {
                *is_overwritten = true;
            }
        }
        let warps = shape.threads().div_ceil(LANES as u32) as usize;
        let mut thread_indices = vec![[[0; LANES]; 3]; warps];
        let [width, height, depth] = shape.block.map(u64::from);
        let rows = (0..depth).flat_map(|z| (0..height).map(move |y| (y, z)));
        let indices = rows.flat_map(|(y, z)| (0..width).map(move |x| [x, y, z]));
        for (thread, index) in indices.enumerate() {
            for (row, value) in thread_indices[thread / LANES].iter_mut().zip(index) {
                row[thread % LANES] = value;
            }
        }
        Self {
            shape,
            watcher: None,
            has_stored: false,
            function,
            notes: Vec::new(),
            chunks_left: MOST_CHUNKS,
            thread_indices,
            thread_forms: vec![[None; 3]; warps],
            spare: Vec::new(),
            arguments,
            held_bytes: 0,
        }
    }

    /// Registers with the kernel's arguments and constants.
    pub(super) fn storage(
        &mut self,
        program: &Program,
        quota: &mut Quota,
    ) -> Result<Storage, Full> {
        let mut storage = self.spare.pop().unwrap_or_default();
        let is_new = storage.rows.is_empty();
        if is_new {
            let kernel = &program.functions[self.function as usize];
            let registers = usize::from(kernel.registers).max(self.arguments.len());
            self.grow(&mut storage, KERNEL_BASE + registers, quota)?;
            let end = KERNEL_BASE + usize::from(kernel.registers);
            let forms = storage.forms[end - kernel.constants.len()..].iter_mut();
            (forms.zip(&kernel.constants)).for_each(|(form, &value)| *form = Form::flat(value));
        }
        let forms = storage.forms[KERNEL_BASE..].iter_mut();
        for (form, &(value, is_overwritten)) in forms.zip(&self.arguments) {
            if is_new || is_overwritten {
                *form = Form::flat(value);
            }
        }
        Ok(storage)
    }

    pub(super) fn grow(
        &mut self,
        storage: &mut Storage,
        rows: usize,
        quota: &mut Quota,
    ) -> Result<(), Full> {
        if rows > storage.rows.len() {
            self.hold(
                ((rows - storage.rows.len()) * size_of::<Row>()) as u64,
                quota,
            )?;
            storage.rows.resize(rows, [0; LANES]);
            storage.forms.resize(rows, Form::UNKNOWN);
        }
        Ok(())
    }

    pub(super) fn hold(&mut self, bytes: u64, quota: &mut Quota) -> Result<(), Full> {
        quota.take(bytes)?;
        self.held_bytes += bytes;
        Ok(())
    }

    pub fn held_bytes(&self) -> u64 {
        self.held_bytes
    }

    /// The position of its notes on an object.
    #[inline(always)]
    pub(super) fn notes_on(&mut self, id: u32, object: &mut Object) -> usize {
        if (self.notes.get(object.notes)).is_none_or(|notes| notes.object != id) {
            object.notes = self.notes.len();
            self.notes.push(Notes {
                object: id,
                ..Notes::default()
            });
        }
        object.notes
    }

    pub fn surely_used(&self) -> Vec<Stretch> {
        let stretches = |notes: &Notes| {
            let base = pointer::to_object(notes.object);
            [false, true].map(|is_written| {
                let Range { start, end } = notes.surely_used[usize::from(is_written)];
                Stretch {
                    pointers: base + start..base + end,
                    is_written,
                }
            })
        };
        self.notes
            .iter()
            .flat_map(stretches)
            .filter(|it| !it.pointers.is_empty())
            .collect()
    }

    /// As pointers and lengths.
    pub fn written(&self) -> Vec<(u64, u64)> {
        let stretch = |notes: &Notes| {
            let Range { start, end } = notes.written.clone()?;
            Some((pointer::to_object(notes.object) + start, end - start))
        };
        self.notes.iter().filter_map(stretch).collect()
    }
}
