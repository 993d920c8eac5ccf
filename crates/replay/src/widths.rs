//! Guesses which arrays are matrices, and how wide they are.

use std::collections::BTreeMap;

use crate::{Array, Replay};

/// Runs of cells that start closer together are the fields of a structure, or a small stride.
const NARROWEST: u64 = 8;
/// Each field then keeps to its columns.
const STRUCTURES_IN_A_ROW: u64 = 8;

impl Replay {
    /// When the launch has ended. `sizes` are the kernel's whole-number arguments.
    pub fn finish(&mut self, sizes: &[u64]) {
        let is_flat = self.grid[1] == 1 && self.threads[1] == 1;
        for array in &mut self.arrays {
            array.find_range();
            array.width = array.width.or_else(|| match array.layout.is_structure() {
                true => Some(STRUCTURES_IN_A_ROW * array.layout.cells_in_element()),
                false => width(array, sizes, is_flat),
            });
        }
    }
}

fn width(array: &Array, sizes: &[u64], is_flat: bool) -> Option<u64> {
    let length = array.length;
    let fits = |width: &u64| (2..length).contains(width) && length.is_multiple_of(*width);
    let pitch = pitch(array).filter(fits);
    let mut named = sizes.iter().copied().filter(fits);
    let has_partner = |width: &u64| sizes.contains(&(length / width));
    let side = Some(length.isqrt()).filter(|side| side * side == length && !is_flat);
    (pitch.filter(|pitch| sizes.contains(pitch) || !is_flat))
        .or_else(|| named.clone().find(has_partner))
        .or(side)
        .or_else(|| named.next().filter(|_| !is_flat))
        .filter(fits)
}

/// The commonest distance between the starts of the runs of cells that the block used.
fn pitch(array: &Array) -> Option<u64> {
    let is_start = |cell: &&u64| !array.own.contains_key(&cell.wrapping_sub(1));
    let starts: Vec<u64> = array.own.keys().filter(is_start).copied().collect();
    let mut counts = BTreeMap::<u64, u32>::new();
    for gap in starts.windows(2).map(|pair| pair[1] - pair[0]) {
        *counts.entry(gap).or_default() += 1;
    }
    let commonest = counts
        .into_iter()
        .filter(|it| it.0 >= NARROWEST)
        .max_by_key(|it| it.1);
    commonest.map(|it| it.0)
}
