//! Writes down a replay: each step of one block, and each cell that the whole launch uses.

mod accesses;
mod steps;

use std::collections::{BTreeMap, HashMap};

use blockwave_program::{Kernel, Parameter, Scalar, Site, pointer};
use blockwave_replay::{Layout, Memory as Kind, Replay, Source, Value, Warp};

use super::Shape;
use super::rows::LANES;
use crate::findings;
use crate::memory::{Memory, Object};

/// The steps that are kept of a block. Its warps share them equally.
const MOST_STEPS: usize = 65_536;

#[derive(Debug)]
pub(crate) struct Watcher {
    replay: Replay,
    /// For each object that is pictured, its position in the replay's arrays.
    arrays: BTreeMap<u32, usize>,
    /// The kernel's names for the objects that it is given, and the layouts of those that hold structures.
    given: BTreeMap<u32, (String, Option<Layout>)>,
    /// Its whole-number arguments.
    sizes: Vec<u64>,
    pages: usize,
    warps: Vec<WarpNotes>,
    /// For each function, the position of its first variable in the replay's.
    first_variables: BTreeMap<u32, usize>,
    /// The last instruction of the step that is under way.
    open: Option<Position>,
    /// By thread and pointer, where the values in the threads' own arrays came from.
    locals: HashMap<(u32, u64), Source>,
    known_mistakes: Vec<(findings::Kind, Site)>,
}

#[derive(Clone, Copy, Debug)]
struct Position {
    pc: u32,
    base: usize,
    function: u32,
    /// The step began with the last part of a `for`, and may go on with the next round.
    awaits_round: bool,
}

#[derive(Clone, Debug, Default)]
struct WarpNotes {
    /// For each row of registers.
    sources: Vec<[Source; LANES]>,
    /// By variable, as it was last seen.
    values: BTreeMap<usize, Value>,
}

impl Watcher {
    pub fn new(block: u64, shape: &Shape, kernel: &Kernel, arguments: &[u64]) -> Self {
        let warps = shape.threads().div_ceil(LANES as u32) as usize;
        let given = || kernel.parameters.iter().zip(arguments.iter().copied());
        let pointers = given().filter(|it| it.0.element_bytes.is_some() && !it.0.name.is_empty());
        let is_whole = |scalar: Option<Scalar>| scalar.is_some_and(|it| !it.is_float());
        let sizes = given().filter(|it| it.0.element_bytes.is_none() && is_whole(it.0.scalar));
        Self {
            replay: Replay {
                grid: shape.grid,
                threads: shape.block,
                block,
                warps: vec![Warp::default(); warps],
                ..Replay::default()
            },
            arrays: BTreeMap::new(),
            given: pointers
                .rev()
                .map(|(it, place)| (pointer::object(place), (it.name.clone(), layout(it, place))))
                .collect(),
            sizes: sizes.map(|it| it.1).collect(),
            pages: 0,
            warps: vec![WarpNotes::default(); warps],
            first_variables: BTreeMap::new(),
            open: None,
            locals: HashMap::new(),
            known_mistakes: Vec::new(),
        }
    }

    pub fn block(&self) -> u64 {
        self.replay.block
    }

    pub fn has_seen_block(&self) -> bool {
        !self.replay.steps.is_empty()
    }

    /// When the launch has ended.
    pub fn finish(mut self, memory: &Memory) -> Replay {
        for array in self
            .replay
            .arrays
            .iter_mut()
            .filter(|it| it.memory != Kind::Shared)
        {
            let (object, layout) = (&memory.objects[array.object as usize], &array.layout);
            (array.cells).finish(layout.widest(), |cell| value_of(object, layout, cell));
        }
        self.replay.finish(&self.sizes);
        self.replay
    }
}

/// Not for a pointer to structures that start in the middle of something else.
fn layout(parameter: &Parameter, place: u64) -> Option<Layout> {
    let bytes = u64::from(parameter.element_bytes?);
    Layout::of_structure(&parameter.fields, bytes)
        .filter(|_| (pointer::offset(place) as u64).is_multiple_of(bytes))
}

fn value_of(object: &Object, layout: &Layout, cell: u64) -> Option<u64> {
    let (offset, scalar) = (layout.offset_of(cell), layout.field(cell).scalar);
    (object.holds(offset as i64, scalar.bytes().into())).then(|| object.load(offset, scalar))?
}

impl WarpNotes {
    fn sources(&mut self, row: usize) -> &mut [Source; LANES] {
        self.sources
            .resize(self.sources.len().max(row + 1), Default::default());
        &mut self.sources[row]
    }
}
