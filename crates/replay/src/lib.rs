//! What one block of a launch did, step by step, and what the whole launch did to its arrays.
//!
//! The machine writes this down when it runs a program again with one block watched. All of it is
//! then a matter of looking up, so stepping back costs nothing.

mod arrays;
mod cells;
mod layout;
mod moves;
mod sources;
mod widths;
pub mod words;

use std::rc::Rc;

use blockwave_program::{Scalar, Site};

pub use arrays::{Array, Memory, Touches, Write};
pub use cells::{Cells, PAGE_CELLS, Writer};
pub use layout::Layout;
pub use moves::Standing;
pub use sources::{Source, Sources};

pub const LANES: usize = 32;
pub const SECTOR_BYTES: u64 = 32;
pub const BANKS: u64 = 32;
pub const BANK_BYTES: u64 = 4;

pub type Row = [u64; LANES];

#[derive(Debug, Default)]
pub struct Replay {
    pub grid: [u32; 3],
    pub threads: [u32; 3],
    /// The watched block, by its linear index.
    pub block: u64,
    pub sm: u32,
    /// Of all its warps, in the order that the machine ran them.
    pub steps: Vec<Step>,
    pub warps: Vec<Warp>,
    pub variables: Vec<Variable>,
    /// In the order that the launch first used them.
    pub arrays: Vec<Array>,
    pub sources: Sources,
    /// The kind and line of each mistake that was first seen in this block, with its step.
    pub mistakes: Vec<(&'static str, Site, usize)>,
}

#[derive(Clone, Debug, Default)]
pub struct Warp {
    /// Positions in the replay's steps.
    pub steps: Vec<usize>,
    /// It went on for longer than is kept.
    pub is_cut: bool,
}

/// Some lanes of one warp do one line, or one round of a loop that is written on one line.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pub warp: usize,
    pub site: Site,
    pub active: u32,
    /// The lanes that exist and have not ended.
    pub alive: u32,
    pub ends_at_barrier: bool,
    /// Of the variables in scope, after the step.
    pub values: Vec<Value>,
    pub accesses: Vec<Access>,
    pub refusal: Option<Refusal>,
}

/// An access that is a mistake, and was not made.
#[derive(Clone, Copy, Debug)]
pub struct Refusal {
    pub lanes: u32,
    /// Of the first of them.
    pub lane: usize,
    pub pointer: u64,
    pub is_write: bool,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub scalar: Scalar,
    pub pointee_bytes: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Value {
    /// A position in the replay's variables.
    pub variable: usize,
    /// The lanes that have this variable.
    pub lanes: u32,
    pub row: Rc<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Read,
    Write,
    Atomic,
}

/// What a GPU's compiler would make of an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    AsWritten,
    /// It is done once, and a register stands in for it otherwise.
    Kept,
    /// It is one with its neighbours.
    Joined,
}

/// One request of one warp.
#[derive(Clone, Debug)]
pub struct Access {
    /// A position in the replay's arrays.
    pub array: usize,
    pub action: Action,
    pub lanes: u32,
    /// In bytes: from the array's start to the lowest address, and from there to each lane's.
    pub start: u64,
    pub offsets: [u32; LANES],
    pub bytes: u32,
    /// Its sectors, or its passes in shared memory, and the fewest that so much data needs.
    pub cost: u32,
    pub best: u32,
    pub fate: Fate,
}

pub fn lanes_of(mask: u32) -> impl Iterator<Item = usize> + Clone {
    (0..LANES).filter(move |lane| mask >> lane & 1 == 1)
}

impl Access {
    pub fn offset(&self, lane: usize) -> u64 {
        self.start + u64::from(self.offsets[lane])
    }

    /// The aligned pieces of `bytes` that it uses, each once and in order.
    pub fn pieces(&self, bytes: u64) -> Vec<u64> {
        let of_lane = |lane| {
            self.offset(lane) / bytes..=(self.offset(lane) + u64::from(self.bytes) - 1) / bytes
        };
        let mut pieces: Vec<u64> = lanes_of(self.lanes).flat_map(of_lane).collect();
        pieces.sort_unstable();
        pieces.dedup();
        pieces
    }

    pub fn is_wasteful(&self) -> bool {
        self.cost > self.best
    }
}

/// A linear index as x, y and z.
pub fn coordinates(index: u64, extent: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = extent.map(u64::from);
    [
        index % width,
        index / width % height,
        index / width / height,
    ]
    .map(|it| it as u32)
}

pub fn linear([x, y, z]: [u32; 3], extent: [u32; 3]) -> u64 {
    (u64::from(z) * u64::from(extent[1]) + u64::from(y)) * u64::from(extent[0]) + u64::from(x)
}
