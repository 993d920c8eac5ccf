//! A matrix in the program's memory, read and written a tile at a time.

use std::ops::Range;

use blockwave_machine::{BadAccess, Memory};
use half::{bf16, f16};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Element {
    Half,
    Bfloat,
    Float,
    Double,
}

impl Element {
    /// From a `cudaDataType`.
    pub fn of(code: u64) -> Option<Self> {
        match code {
            0 => Some(Self::Float),
            1 => Some(Self::Double),
            2 => Some(Self::Half),
            14 => Some(Self::Bfloat),
            _ => None,
        }
    }

    pub fn bytes(self) -> u64 {
        match self {
            Self::Half | Self::Bfloat => 2,
            Self::Float => 4,
            Self::Double => 8,
        }
    }

    fn decode(self, bytes: &[u8]) -> f64 {
        let bits = (bytes.iter()).rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        match self {
            Self::Half => f16::from_bits(bits as u16).to_f64(),
            Self::Bfloat => bf16::from_bits(bits as u16).to_f64(),
            Self::Float => f32::from_bits(bits as u32).into(),
            Self::Double => f64::from_bits(bits),
        }
    }

    fn encode(self, value: f64) -> [u8; 8] {
        u64::to_le_bytes(match self {
            Self::Half => f16::from_f64(value).to_bits().into(),
            Self::Bfloat => bf16::from_f64(value).to_bits().into(),
            Self::Float => (value as f32).to_bits().into(),
            Self::Double => value.to_bits(),
        })
    }
}

#[derive(Clone, Copy)]
pub struct Matrix {
    pub pointer: u64,
    pub element: Element,
    /// In elements: to the next row, the next column, and the next matrix of a batch.
    pub steps: [i64; 3],
}

/// A part of one matrix of a batch. Its values lie column after column.
#[derive(Clone)]
pub struct Tile {
    pub rows: Range<u64>,
    pub columns: Range<u64>,
    pub batch: u64,
}

impl Tile {
    pub fn shape(&self) -> [usize; 2] {
        [&self.rows, &self.columns].map(|range| (range.end - range.start) as usize)
    }
}

impl Matrix {
    /// The bytes that it takes, counted from its pointer, with so many rows, columns and matrices.
    pub fn extent(&self, sizes: [u64; 3]) -> Range<i128> {
        let reach = |axis: usize| i128::from(self.steps[axis]) * (i128::from(sizes[axis]) - 1);
        let bytes = i128::from(self.element.bytes());
        let first: i128 = (0..3).map(|axis| reach(axis).min(0)).sum();
        let last: i128 = (0..3).map(|axis| reach(axis).max(0)).sum();
        first * bytes..(last + 1) * bytes
    }

    /// Each stretch of neighbouring elements: its address, and the positions of its values in the
    /// tile as a first one, a step and a count.
    fn stretches(&self, tile: &Tile) -> impl Iterator<Item = (u64, [usize; 3])> {
        let [height, width] = tile.shape();
        let ([rows, columns], step, count) = match self.steps {
            [1, ..] if height > 1 => ([1, width], 1, height),
            [_, 1, _] => ([height, 1], height, width),
            _ => ([height, width], 1, 1),
        };
        (0..rows * columns).map(move |number| {
            let (row, column) = (number % rows, number / rows);
            let place = [
                tile.rows.start + row as u64,
                tile.columns.start + column as u64,
                tile.batch,
            ];
            let elements = (place.iter().zip(self.steps)).fold(0u64, |sum, (at, step)| {
                sum.wrapping_add(at.wrapping_mul(step as u64))
            });
            let address = self
                .pointer
                .wrapping_add(elements.wrapping_mul(self.element.bytes()));
            (address, [row + column * height, step, count])
        })
    }

    pub fn read(&self, memory: &Memory, tile: &Tile) -> Result<Vec<f64>, BadAccess> {
        let ([height, width], size) = (tile.shape(), self.element.bytes() as usize);
        let (mut values, mut bytes) = (vec![0.0; height * width], Vec::new());
        for (address, [first, step, count]) in self.stretches(tile) {
            bytes.resize(count * size, 0);
            memory.read(address, &mut bytes)?;
            for (value, bytes) in values[first..]
                .iter_mut()
                .step_by(step)
                .zip(bytes.chunks(size))
            {
                *value = self.element.decode(bytes);
            }
        }
        Ok(values)
    }

    pub fn write(&self, memory: &mut Memory, tile: &Tile, values: &[f64]) -> Result<(), BadAccess> {
        let (size, mut bytes) = (self.element.bytes() as usize, Vec::new());
        for (address, [first, step, count]) in self.stretches(tile) {
            bytes.clear();
            for &value in values[first..].iter().step_by(step).take(count) {
                bytes.extend_from_slice(&self.element.encode(value)[..size]);
            }
            memory.write(address, &bytes)?;
        }
        Ok(())
    }
}
