//! Sentences about a step, an access and a cell.

use blockwave_base::text::{Sentence, count, plural};
use blockwave_program::arithmetic::{double, single};
use blockwave_program::{Scalar, pointer};

use crate::{
    Access, Action, Array, BANK_BYTES, BANKS, Fate, Memory, Replay, SECTOR_BYTES, Standing,
    Variable, coordinates,
};

/// Of a cell's inputs from one array, so many are named. More are counted.
const MOST_NAMED: usize = 3;

/// `5`, or `(5, 1)` in a grid or a block with more than one axis.
pub fn index(linear: u64, extent: [u32; 3]) -> String {
    let [x, y, z] = coordinates(linear, extent);
    match extent {
        [_, 1, 1] => x.to_string(),
        [_, _, 1] => format!("({x}, {y})"),
        _ => format!("({x}, {y}, {z})"),
    }
}

/// With about four digits, so that 32 fit in a row.
pub fn number(scalar: Scalar, bits: u64) -> String {
    let value = match scalar {
        Scalar::F32 => single(bits).into(),
        Scalar::F64 => double(bits),
        _ if scalar.is_signed() => return (bits as i64).to_string(),
        _ => return bits.to_string(),
    };
    match value.abs() {
        size if size < 1e7 && size.fract() == 0.0 || !size.is_finite() => value.to_string(),
        1e-3..1e7 => format!("{value:.3e}").parse().unwrap_or(value).to_string(),
        _ => format!("{value:.2e}"),
    }
}

pub fn value(replay: &Replay, variable: &Variable, bits: u64) -> String {
    let Some(pointee_bytes) = variable.pointee_bytes else {
        return number(variable.scalar, bits);
    };
    match pointee(replay, bits, pointee_bytes) {
        Some((array, _))
            if pointer::offset(bits) == 0 && pointee_bytes >= array.layout.element_bytes =>
        {
            array.name.clone()
        }
        Some((_, place)) => format!("&{place}"),
        None if bits == 0 => "null".to_owned(),
        None => "pointer".to_owned(),
    }
}

/// The array that a pointer belongs to, and the element or the field of `bytes` that it points to.
fn pointee(replay: &Replay, place: u64, bytes: u64) -> Option<(&Array, String)> {
    let array = replay
        .arrays
        .iter()
        .find(|it| it.object == pointer::object(place))?;
    let (layout, offset) = (&array.layout, pointer::offset(place));
    let each = layout.element_bytes as i64;
    let path = match bytes < layout.element_bytes {
        true => layout
            .field(layout.cell_at(offset.rem_euclid(each) as u64))
            .path
            .as_str(),
        false => "",
    };
    Some((
        array,
        format!("{}[{}]{path}", array.name, offset.div_euclid(each)),
    ))
}

/// Such as `32 × 32 floats`.
pub fn size(array: &Array, width: Option<u64>) -> String {
    let layout = &array.layout;
    let kind = match layout.widest() {
        _ if layout.is_mixed => "mixed cell",
        Scalar::I8 | Scalar::U8 => "byte",
        Scalar::I16 | Scalar::U16 => "short",
        Scalar::I32 | Scalar::U32 => "int",
        Scalar::I64 | Scalar::U64 => "long",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    };
    let cells = match width.filter(|&width| array.length.is_multiple_of(width)) {
        _ if layout.is_structure() => format!(
            "{} of {}",
            plural(array.length / layout.cells_in_element(), "structure"),
            plural(layout.cells_in_element(), "field")
        ),
        Some(width) => format!("{} × {} {kind}s", count(array.length / width), count(width)),
        None => plural(array.length, kind),
    };
    match array.memory {
        Memory::Global => cells,
        Memory::Constant => format!("{cells}, constant"),
        Memory::Shared => format!("{cells}, shared"),
    }
}

pub fn standing(standing: Standing) -> String {
    match standing {
        Standing::NotStarted => "has not started".to_owned(),
        Standing::At(site) => format!("is on line {}", site.line),
        Standing::WaitsAt(site) => format!("waits at the barrier on line {}", site.line),
        Standing::Ended => "has ended".to_owned(),
        Standing::Unknown => "has gone further than Blockwave keeps".to_owned(),
    }
}

pub fn step(replay: &Replay, position: usize) -> Sentence {
    let step = &replay.steps[position];
    let (active, alive) = (step.active.count_ones(), step.alive.count_ones());
    let line = step.site.line;
    let mut sentence = match alive - active {
        0 if active == 1 => Sentence::new(format!("The warp's only thread has done line {line}.")),
        0 => Sentence::new(format!("All {active} lanes have done line {line} together.")),
        masked => Sentence::new("Only ")
            .strong(format!("{active} of the {alive} lanes"))
            .text(format!(
                " {} done line {line}. A branch has masked the other {masked}, but the step still takes the same time.",
                if active == 1 { "has" } else { "have" }
            )),
    };
    if let Some(refusal) = step.refusal {
        let (lanes, verb) = (
            plural(refusal.lanes.count_ones(), "lane"),
            if refusal.is_write { "write" } else { "read" },
        );
        sentence = (sentence.text(" ").strong(lanes))
            .text(format!(" tried to {verb} where it is not allowed."));
        if let Some((array, place)) = pointee(replay, refusal.pointer, 0) {
            sentence = (sentence
                .text(format!(" Lane {} asked for ", refusal.lane))
                .code(place))
            .text(format!(", and the array has {}.", size(array, None)));
        }
    }
    if step.ends_at_barrier {
        sentence = sentence.text(" The warp now waits here for the block's other warps.");
    }
    match replay.next(position) {
        None if replay.warps[step.warp].is_cut => sentence.text(format!(
            " Blockwave keeps only the first {} of each warp.",
            plural(replay.place_of(position).0.len() as u64, "step")
        )),
        None => sentence.text(" That was its last step."),
        Some(_) => sentence,
    }
}

pub fn verb(action: Action) -> &'static str {
    match action {
        Action::Read => "reads",
        Action::Write => "writes",
        Action::Atomic => "updates",
    }
}

/// What an access costs, and what the best would be.
pub fn access(replay: &Replay, access: &Access) -> Sentence {
    let array = &replay.arrays[access.array];
    let places = access.pieces(access.bytes.into()).len() as u64;
    let opening = Sentence::new(format!(
        "This warp {} {} of ",
        verb(access.action),
        plural(places * u64::from(access.bytes), "byte")
    ));
    let opening = opening.code(&array.name);
    let lanes = u64::from(access.lanes.count_ones());
    let sentence = match array.memory {
        Memory::Global => sectors(opening, access),
        Memory::Shared => banks(opening, access),
        Memory::Constant if places == 1 => {
            opening.text(". All lanes read one place, so constant memory serves them at once.")
        }
        Memory::Constant => (opening
            .text(". Constant memory serves one place at a time, so this takes "))
        .strong(plural(places, "turn"))
        .text(". It is quickest when all lanes read the same place."),
    };
    match (access.action, access.fate) {
        (Action::Atomic, _) if places < lanes => sentence.text(format!(
            " Its {lanes} lanes update only {}, and those that share one must take turns.",
            plural(places, "place")
        )),
        _ if array.memory == Memory::Constant => sentence,
        (_, Fate::Kept) => sentence.text(
            " A compiler would keep this value in a register, so a GPU doesn't do this each time.",
        ),
        (_, Fate::Joined) => sentence
            .text(" A compiler would join this access with its neighbours into a wider one."),
        _ => sentence,
    }
}

fn sectors(opening: Sentence, access: &Access) -> Sentence {
    let (cost, best) = (plural(access.cost, "sector"), access.best);
    match access.is_wasteful() {
        true => (opening.text(", but they lie in ").strong(cost))
            .text(format!(" of {SECTOR_BYTES} bytes. Side by side from the start of a sector, they would need {best}.")),
        false => (opening.text(". They lie in ").strong(cost))
            .text(format!(" of {SECTOR_BYTES} bytes, which is the fewest possible.")),
    }
}

fn banks(opening: Sentence, access: &Access) -> Sentence {
    let cost = plural(access.cost, "pass");
    if !access.is_wasteful() {
        let reason = ". There is no bank conflict, so this takes ";
        return opening.text(reason).strong(cost).text(".");
    }
    let words = access.pieces(BANK_BYTES);
    let load = |bank: &u64| words.iter().filter(|&word| word % BANKS == *bank).count();
    let busiest = (0..BANKS).rev().max_by_key(load).unwrap_or(0);
    let conflict = format!(
        ". Bank {busiest} is asked for {} different words, and gives one at a time, so this takes ",
        load(&busiest)
    );
    (opening.text(conflict).strong(cost)).text(format!(
        ". Spread evenly over the {BANKS} banks, they would need {}.",
        access.best
    ))
}

fn element(array: &Array, cell: u64) -> String {
    format!("{}{}", array.name, array.layout.path(cell))
}

/// What a cell holds and who wrote it: after a step of the watched block, or else after the launch.
pub fn cell(
    replay: &Replay,
    (number, cell): (usize, u64),
    width: Option<u64>,
    step: Option<usize>,
) -> Sentence {
    let array = &replay.arrays[number];
    let bits = match step {
        Some(step) => array.value_by(cell, replay.block, step),
        None => array.after(cell),
    };
    let mut sentence = Sentence::default().code(element(array, cell));
    if let Some(width) = width {
        sentence = sentence.text(format!(
            ", in row {} and column {},",
            cell / width,
            cell % width
        ));
    }
    sentence = match bits {
        _ if array.layout.is_mixed => sentence
            .text(" lies in an array that is used with several types, so its value is not shown."),
        Some(bits) => match array.layout.number_at(cell) {
            Some(scalar) => sentence
                .text(" is ")
                .strong(number_in_full(scalar, bits))
                .text("."),
            None => sentence.text(" is a pointer."),
        },
        None if array.memory == Memory::Shared || array.cells.holds(cell) => {
            sentence.text(" has no value yet.")
        }
        None if array.cells.is_partial => {
            return sentence.text(" is past what Blockwave keeps of a large launch.");
        }
        None => return sentence.text(" is not used by the blocks that ran."),
    };
    let who = |thread: u64, block: u64| {
        format!(
            " Thread {} of block {}",
            index(thread, replay.threads),
            index(block, replay.grid)
        )
    };
    if let Some(write) = step.and_then(|step| array.write_by(cell, step)) {
        let writing = &replay.steps[write.step];
        let thread = (writing.warp * crate::LANES) as u64 + u64::from(write.lane);
        let wrote = format!(
            "{} wrote it on line {}",
            who(thread, replay.block),
            writing.site.line
        );
        return inputs(sentence.text(wrote), replay, write.source);
    }
    match (array.cells.writer(cell), array.cells.reader(cell)) {
        (Some(writer), _) => sentence.text(format!(
            "{} {} it on line {}.",
            who(writer.thread.into(), writer.block),
            if step.is_none() || writer.block < replay.block {
                "wrote"
            } else {
                "will write"
            },
            writer.site.line
        )),
        (None, Some(block)) => sentence.text(format!(
            " This launch only reads it, first in block {}.",
            index(block, replay.grid)
        )),
        (None, None) if array.memory == Memory::Shared => sentence,
        (None, None) => sentence.text(" No block that ran uses it."),
    }
}

fn number_in_full(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::F32 => format!("{:?}", single(bits)),
        Scalar::F64 => format!("{:?}", double(bits)),
        _ => number(scalar, bits),
    }
}

fn inputs(mut sentence: Sentence, replay: &Replay, source: crate::Source) -> Sentence {
    let all: Vec<(usize, u64)> = replay.sources.cells(source).into_iter().collect();
    let mut parts = Vec::new();
    for cells in all.chunk_by(|one, next| one.0 == next.0) {
        let array = &replay.arrays[cells[0].0];
        match cells.len() {
            ..=MOST_NAMED => {
                parts.extend(cells.iter().map(|it| (String::new(), element(array, it.1))))
            }
            many => parts.push((
                format!("{} cells of ", count(many as u64)),
                array.name.clone(),
            )),
        }
    }
    let last = parts.len().saturating_sub(1);
    for (position, (words, code)) in parts.into_iter().enumerate() {
        let joint = match position {
            0 => ", from ",
            _ if position == last => " and ",
            _ => ", ",
        };
        sentence = sentence.text(format!("{joint}{words}")).code(code);
    }
    sentence.text(match replay.sources.is_full() {
        true => ". The block does too much for Blockwave to keep all its inputs.",
        false => ".",
    })
}
