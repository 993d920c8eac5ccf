//! Which cells a value was worked out from.

use std::collections::BTreeSet;

/// Past this many, later values have no known source.
const MOST_NODES: usize = 2_000_000;

/// A position in [`Sources`], from 1. The default stands for a value that no cell went into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source(u32);

#[derive(Clone, Copy, Debug)]
enum Node {
    Cell(u32, u64),
    Both(Source, Source),
}

#[derive(Debug, Default)]
pub struct Sources(Vec<Node>);

impl Sources {
    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_NODES
    }

    fn add(&mut self, node: Node) -> Source {
        if self.is_full() {
            return Source::default();
        }
        self.0.push(node);
        Source(self.0.len() as u32)
    }

    pub fn cell(&mut self, array: usize, cell: u64) -> Source {
        self.add(Node::Cell(array as u32, cell))
    }

    pub fn both(&mut self, one: Source, other: Source) -> Source {
        match (one, other) {
            (Source(0), only) | (only, Source(0)) => only,
            _ if one == other => one,
            _ => self.add(Node::Both(one, other)),
        }
    }

    /// Each with its array.
    pub fn cells(&self, source: Source) -> BTreeSet<(usize, u64)> {
        let (mut to_visit, mut seen, mut cells) =
            (vec![source], BTreeSet::from([0]), BTreeSet::new());
        while let Some(Source(number)) = to_visit.pop() {
            match seen.insert(number).then(|| self.0[number as usize - 1]) {
                Some(Node::Cell(array, cell)) => drop(cells.insert((array as usize, cell))),
                Some(Node::Both(one, other)) => to_visit.extend([one, other]),
                None => {}
            }
        }
        cells
    }
}
