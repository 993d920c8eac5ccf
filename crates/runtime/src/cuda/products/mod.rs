//! C = α·A·B + β·C, of which the header makes all of cuBLAS's calls.
//!
//! Sums are made in doubles and rounded once. cuBLAS adds in an order of its own, so its last
//! digits differ anyway.

mod matrix;

use std::ops::Range;

use blockwave_base::{PS_PER_US, Ps};
use blockwave_machine::{BadAccess, Fault, Kind, Memory, Space};

use self::matrix::{Element, Matrix, Tile};
use super::errors::{Error, Status};
use super::{Job, capture, streams, tasks};
use crate::native::{Answer, Call};
use crate::process::Process;

/// The side of a tile. A thin matrix has longer ones, of the same area.
const TILE: u64 = 64;
/// The budget's units for an element that is read or written. A multiply-add is half a unit.
const ELEMENT_WORK: u64 = 4;
/// Estimates: the share of the cores' peak that cuBLAS gets, how much faster tensor cores are with
/// 16 bits, and its shortest kernel.
const SHARE_OF_PEAK: f64 = 0.75;
const TENSOR_SPEEDUP: f64 = 12.0;
const LEAST_PS: Ps = 3 * PS_PER_US;

pub struct Product {
    /// A is `rows` × `depth`, and B is `depth` × `columns`.
    rows: u64,
    columns: u64,
    depth: u64,
    batches: u64,
    alpha: f64,
    beta: f64,
    a: Matrix,
    /// The identity where there is none.
    b: Option<Matrix>,
    c: Matrix,
    tiles_done: u64,
    /// How far along the depth the current tile is, and its sums up to there.
    depth_done: u64,
    sums: Vec<f64>,
}

/// The arguments are a stream, the four sizes, α and β, and then a pointer, a type and three steps
/// for each matrix.
pub fn start(process: &mut Process, call: &Call) -> Status {
    let [stream, rows, columns, depth, batches, alpha, beta] = call.get();
    let matrix = |position: usize| {
        let [pointer, element, steps @ ..] = call.after(7 + 5 * position).get::<5>();
        let steps = steps.map(|step| step as i64);
        let element = Element::of(element).ok_or(Error::INVALID_VALUE);
        element.map(|element| Matrix {
            pointer,
            element,
            steps,
        })
    };
    let product = Product {
        rows,
        columns,
        depth,
        batches,
        alpha: f64::from_bits(alpha),
        beta: f64::from_bits(beta),
        a: matrix(0)?,
        // The header passes a type that doesn't exist for the identity.
        b: matrix(1).ok(),
        c: matrix(2)?,
        tiles_done: 0,
        depth_done: 0,
        sums: Vec::new(),
    };
    let stream = streams::stream(process, stream)?;
    capture::keep_call(process, stream, call)?;
    if product.tiles() == 0 || process.cuda.errors.has_fault() {
        return Ok(());
    }
    let task = tasks::add(
        process,
        blockwave_host::Kind::kernel("cuBLAS", None, 1.0),
        stream,
    );
    let time_ps = product.time(process);
    process.cuda.timeline.set_time(task, time_ps);
    if !product
        .operands()
        .all(|(name, matrix, sizes)| check(process, name, matrix, sizes))
    {
        process.cuda.errors.set_fault(Fault::IllegalAddress, task);
    } else if product.work() > process.machine.budget.left() as f64 / 2.0 {
        process.machine.mark_sampled();
        process.note(
            "A cuBLAS call was too large to be computed within the budget. It was only timed.",
        );
    } else {
        process.cuda.job = Some(Job::Product(Box::new(product)));
    }
    Ok(())
}

/// Says whether the GPU can use all of the matrix.
fn check(process: &mut Process, role: &str, matrix: Matrix, sizes: [u64; 3]) -> bool {
    let array = process.array_in_words(matrix.pointer, None);
    let place = process.machine.memory.describe(matrix.pointer);
    let extent = matrix.extent(sizes);
    let (kind, fault, advice) = match place {
        _ if sizes.contains(&0) => return true,
        None => (
            Kind::BadPointer,
            "it points to no memory",
            "Allocate it with cudaMalloc.",
        ),
        Some(place) if place.freed_at.is_some() => (
            Kind::UseAfterFree,
            "it has been freed",
            "Free an array only after its last use.",
        ),
        Some(place) if matches!(place.space, Space::Host | Space::Text) => (
            Kind::HostPointer,
            "it is host memory",
            "Copy it to an array from cudaMalloc, and pass that.",
        ),
        Some(place)
            if extent.start + i128::from(place.offset) < 0
                || extent.end + i128::from(place.offset) > place.bytes.into() =>
        {
            (
                Kind::OutOfBounds,
                "it is too small for these sizes",
                "Check the sizes and the leading dimensions. cuBLAS keeps a matrix column after \
                 column.",
            )
        }
        Some(_) => return true,
    };
    let message = format!("cuBLAS is given {array} as its {role}, but {fault}.");
    process.find(kind, None, message, advice);
    false
}

impl Product {
    fn operands(&self) -> impl Iterator<Item = (&'static str, Matrix, [u64; 3])> {
        let a_columns = if self.b.is_some() {
            self.depth
        } else {
            self.columns
        };
        let b = self
            .b
            .map(|b| ("second input", b, [self.depth, self.columns, self.batches]));
        let a = ("first input", self.a, [self.rows, a_columns, self.batches]);
        let c = ("result", self.c, [self.rows, self.columns, self.batches]);
        [a, c].into_iter().chain(b)
    }

    fn multiply_adds(&self) -> f64 {
        let depth = if self.b.is_some() { self.depth } else { 1 };
        [self.rows, self.columns, depth, self.batches]
            .map(|size| size as f64)
            .iter()
            .product()
    }

    fn bytes(&self) -> f64 {
        let of = |matrix: Matrix, sizes: [u64; 3]| {
            sizes
                .iter()
                .fold(matrix.element.bytes() as f64, |all, &size| {
                    all * size as f64
                })
        };
        let once: f64 = self
            .operands()
            .map(|(_, matrix, sizes)| of(matrix, sizes))
            .sum();
        once + f64::from(self.beta != 0.0) * of(self.c, [self.rows, self.columns, self.batches])
    }

    fn work(&self) -> f64 {
        self.multiply_adds() * 0.75 + self.bytes()
    }

    /// By its arithmetic or its memory, whichever takes longer.
    fn time(&self, process: &Process) -> Ps {
        let device = &process.cuda.device;
        let speed = match self.a.element {
            Element::Half | Element::Bfloat if device.gpu.capability.at_least(7, 0) => {
                TENSOR_SPEEDUP
            }
            Element::Double => 1.0 / f64::from(device.double_ratio()),
            _ => 1.0,
        };
        let cores = f64::from(device.sm_count * device.gpu.cores_per_sm);
        let each_us = cores * f64::from(device.gpu.clock_mhz) * SHARE_OF_PEAK * speed;
        let arithmetic = (self.multiply_adds() / each_us * PS_PER_US as f64) as Ps;
        (arithmetic.max(device.time_to_move(self.bytes() as u64))).saturating_add(LEAST_PS)
    }

    /// A tile's rows, columns and depth.
    fn tile_sizes(&self) -> [u64; 3] {
        let columns = self.columns.clamp(1, TILE);
        let rows = self
            .rows
            .clamp(1, TILE * TILE / columns.max(self.depth.min(TILE)));
        [rows, columns, TILE * TILE / rows.max(columns)]
    }

    fn tiles(&self) -> u64 {
        let [rows, columns, _] = self.tile_sizes();
        (self.rows.div_ceil(rows) * self.columns.div_ceil(columns)).saturating_mul(self.batches)
    }

    pub fn progress(&self) -> f64 {
        self.tiles_done as f64 / self.tiles() as f64
    }

    pub fn advance(&mut self, process: &mut Process, work: u64) -> Answer<bool> {
        let mut done = 0;
        while done < work && self.tiles_done < self.tiles() {
            match self.next_part(&mut process.machine.memory) {
                Ok(work) => done += work,
                Err(_) => return Err(process.out_of_memory()),
            }
        }
        process.machine.budget.spend(done);
        Ok(self.tiles_done == self.tiles())
    }

    /// Adds one stretch of the depth to the current tile, and gives the work that it took.
    fn next_part(&mut self, memory: &mut Memory) -> Result<u64, BadAccess> {
        let part = |start: u64, size: u64, all: u64| -> Range<u64> { start..all.min(start + size) };
        let [height, width, depth] = self.tile_sizes();
        let (down, across) = (self.rows.div_ceil(height), self.columns.div_ceil(width));
        let tile = Tile {
            rows: part(self.tiles_done % down * height, height, self.rows),
            columns: part(self.tiles_done / down % across * width, width, self.columns),
            batch: self.tiles_done / down / across,
        };
        let ([height, width], inner) = (tile.shape(), part(self.depth_done, depth, self.depth));
        let mut work = 3 * ELEMENT_WORK * (height * width) as u64;
        self.sums.resize(height * width, 0.0);
        match self.b {
            None => self.sums = self.a.read(memory, &tile)?,
            Some(_) if inner.is_empty() => {}
            Some(b) => {
                let left = self.a.read(
                    memory,
                    &Tile {
                        columns: inner.clone(),
                        ..tile.clone()
                    },
                )?;
                let right = b.read(
                    memory,
                    &Tile {
                        rows: inner.clone(),
                        ..tile.clone()
                    },
                )?;
                accumulate(&mut self.sums, &left, &right, height);
                work = ELEMENT_WORK * (left.len() + right.len() + 1) as u64
                    + (left.len() * width / 2) as u64;
                self.depth_done = inner.end;
            }
        }
        if self.b.is_none() || inner.end == self.depth {
            self.store(memory, &tile)?;
            (self.tiles_done, self.depth_done) = (self.tiles_done + 1, 0);
        }
        Ok(work)
    }

    fn store(&mut self, memory: &mut Memory, tile: &Tile) -> Result<(), BadAccess> {
        self.sums.iter_mut().for_each(|sum| *sum *= self.alpha);
        // With β = 0, C needs no value, and may hold NaNs.
        if self.beta != 0.0 {
            for (sum, old) in self.sums.iter_mut().zip(self.c.read(memory, tile)?) {
                *sum += self.beta * old;
            }
        }
        self.c.write(memory, tile, &self.sums)?;
        self.sums.clear();
        Ok(())
    }
}

/// All three lie column after column. `sums` and `left` have `height` rows.
fn accumulate(sums: &mut [f64], left: &[f64], right: &[f64], height: usize) {
    let depth = left.len() / height;
    for (sums, factors) in sums.chunks_mut(height).zip(right.chunks(depth)) {
        for (column, factor) in left.chunks(height).zip(factors) {
            for (sum, value) in sums.iter_mut().zip(column) {
                *sum += value * factor;
            }
        }
    }
}
