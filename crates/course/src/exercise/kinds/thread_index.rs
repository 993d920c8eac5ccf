//! Counting warps, and going from a thread to its element and back.

use blockwave_sim::scenario::{Arithmetic, Dim, Kernel};
use blockwave_sim::text::count;

use crate::exercise::machine::{WARP, ceil_sum, floor_sum, in_classroom, timed};
use crate::exercise::{Dice, Part, Passage, Problem};

const INDEX: &str = "int i = blockIdx.x * blockDim.x + threadIdx.x;";
const FROM_ZERO: &str = "Blocks, threads, warps and lanes are all numbered from 0.";

pub(super) const FORMS: &[&str] = &[
    "A thread's element",
    "Count warps",
    "An element's thread",
    "Two dimensions",
    "A grid-stride loop",
];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let blocks = dice.within(5..=60);
    let threads = dice.pick(&[64, 96, 100, 128, 160, 200, 256, 384, 500, 512]);
    let (block, thread) = (dice.within(1..=blocks - 1), dice.within(1..=threads - 1));
    match dice.form {
        0 => element_of(blocks, threads, block, thread),
        1 => warps(blocks, dice.within(4..=99) * 10),
        2 => thread_of(blocks, threads, block, thread),
        3 => in_two_dimensions(dice),
        _ => striding(blocks, threads, block, thread, dice.within(1..=6)),
    }
}

fn element_of(blocks: u64, threads: u64, block: u64, thread: u64) -> Problem {
    let element = block * threads + thread;
    Problem {
        statement: vec![
            Passage::Text(format!(
                "In `kernel<<<{blocks}, {threads}>>>`, look at the thread with `blockIdx.x` = \
                 {block} and `threadIdx.x` = {thread}. {FROM_ZERO}"
            )),
            Passage::Code(INDEX.into()),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count("Which element `i` does it get?", "", element).slip(
                block * blocks + thread,
                "`blockDim.x` counts a block's threads.",
            ),
            Part::count("Which warp of its block is it in?", "", thread / WARP)
                .slip(thread / WARP + 1, "The first warp is warp 0.")
                .slip(element / WARP, "Warps are counted afresh in each block."),
            Part::count(
                "How many warps does a block have?",
                "warps",
                threads.div_ceil(WARP),
            ),
        ],
        hint: "`blockDim.x` is the second number of the launch. Threads 0 to 31 of a block form \
               its warp 0."
            .into(),
        solution: vec![
            format!("i = {block} × {threads} + {thread} = {}.", count(element)),
            format!(
                "A warp is 32 successive threads of a block: {}.",
                floor_sum(thread, WARP)
            ),
            format!("A block has whole warps: {}.", ceil_sum(threads, WARP)),
        ],
        scenario: in_classroom(timed(blocks, threads, 100)),
    }
}

fn warps(blocks: u64, threads: u64) -> Problem {
    let warps = threads.div_ceil(WARP);
    let idle = warps * WARP - threads;
    Problem {
        statement: vec![Passage::Text(format!(
            "A program launches `kernel<<<{blocks}, {threads}>>>`. A warp has 32 lanes, each for \
             one thread."
        ))],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count("How many warps does a block have?", "warps", warps).slip(
                threads / WARP,
                "The threads that are left over need a warp too.",
            ),
            Part::count("How many lanes of a block have no thread?", "lanes", idle),
            Part::count(
                "How many warps does the grid have?",
                "warps",
                blocks * warps,
            )
            .slip(
                (blocks * threads).div_ceil(WARP),
                "Two blocks never share a warp.",
            ),
        ],
        hint: "A warp never holds threads of two blocks, so round up for each block.".into(),
        solution: vec![
            format!("A block has whole warps: {}.", ceil_sum(threads, WARP)),
            format!("So {warps} × 32 − {threads} = {idle} lanes have no thread."),
            format!(
                "Blocks share no warps, so the grid has {blocks} × {warps} = {}.",
                count(blocks * warps)
            ),
        ],
        scenario: in_classroom(timed(blocks, threads, 100)),
    }
}

fn thread_of(blocks: u64, threads: u64, block: u64, thread: u64) -> Problem {
    let element = block * threads + thread;
    Problem {
        statement: vec![
            Passage::Text(format!(
                "After `kernel<<<{blocks}, {threads}>>>`, element `i` = {} holds a wrong value. \
                 Find the thread that wrote it. {FROM_ZERO}",
                count(element)
            )),
            Passage::Code(INDEX.into()),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count("What is its `blockIdx.x`?", "", block)
                .slip(block + 1, "The first block is block 0."),
            Part::count("What is its `threadIdx.x`?", "", thread),
            Part::count("Which lane of its warp is it in?", "", thread % WARP).slip(
                element % WARP,
                "Warps start afresh in each block: use `threadIdx.x`.",
            ),
        ],
        hint: "Divide the element by the block size, and look at both quotient and remainder."
            .into(),
        solution: vec![
            format!(
                "The number of whole blocks before it is {}.",
                floor_sum(element, threads)
            ),
            format!(
                "What remains is the thread: {} − {block} × {threads} = {thread}.",
                count(element)
            ),
            format!("Its lane is {thread} mod 32 = {}.", thread % WARP),
        ],
        scenario: in_classroom(timed(blocks, threads, 100)),
    }
}

fn in_two_dimensions(dice: &mut Dice) -> Problem {
    let (wide, high) = dice.pick(&[(16, 16), (32, 8), (8, 8), (16, 8), (8, 16), (64, 4)]);
    let (across, down) = (dice.within(3..=10), dice.within(3..=10));
    let (block_x, block_y) = (dice.within(0..=across - 1), dice.within(1..=down - 1));
    let (x, y) = (dice.within(0..=wide - 1), dice.within(1..=high - 1));
    let (column, row, width) = (block_x * wide + x, block_y * high + y, across * wide);
    let in_block = y * wide + x;
    Problem {
        statement: vec![
            Passage::Text(format!(
                "A matrix is {width} columns wide, and stored row by row. In \
                 `kernel<<<dim3({across}, {down}), dim3({wide}, {high})>>>`, look at thread (x = \
                 {x}, y = {y}) of block (x = {block_x}, y = {block_y}). Warps are cut from a block \
                 with x running fastest. {FROM_ZERO}"
            )),
            Passage::Code(format!(
                "int col = blockIdx.x * blockDim.x + threadIdx.x;\n\
                 int row = blockIdx.y * blockDim.y + threadIdx.y;\nint i = row * {width} + col;"
            )),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count("Which element `i` does it get?", "", row * width + column)
                .slip(column * width + row, "That swaps the row and the column."),
            Part::count("Which warp of its block is it in?", "", in_block / WARP),
        ],
        hint: "For the warp, first number the thread within its block: y × `blockDim.x` + x."
            .into(),
        solution: vec![
            format!(
                "col = {block_x} × {wide} + {x} = {column}, and row = {block_y} × {high} + {y} = {row}."
            ),
            format!(
                "i = {row} × {width} + {column} = {}.",
                count(row * width + column)
            ),
            format!(
                "In its block it is thread {y} × {wide} + {x} = {in_block}, so its warp is {}.",
                floor_sum(in_block, WARP)
            ),
        ],
        scenario: in_classroom(Kernel {
            blocks: Dim::from_axes(&[across, down]),
            threads: Dim {
                x: wide,
                y: high,
                z: 1,
            },
            ..timed(1, 1, 100)
        }),
    }
}

fn striding(blocks: u64, threads: u64, block: u64, thread: u64, strides: u64) -> Problem {
    let (stride, first) = (blocks * threads, block * threads + thread);
    let element = first + strides * stride;
    Problem {
        statement: vec![
            Passage::Text(format!(
                "`kernel<<<{blocks}, {threads}>>>` has fewer threads than elements, so each thread \
                 loops. Find the one that gets element {}. {FROM_ZERO}",
                count(element)
            )),
            Passage::Code(format!(
                "{INDEX}\nfor (; i < n; i += gridDim.x * blockDim.x) a[i] *= 2;"
            )),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count("What is its `blockIdx.x`?", "", block).slip(
                element / threads,
                "The grid has no such block. Take off the strides first.",
            ),
            Part::count("What is its `threadIdx.x`?", "", thread),
            Part::count(
                "How many elements did it do before this one?",
                "elements",
                strides,
            ),
        ],
        hint: "Each pass moves on by the number of threads in the grid. Step back to the first."
            .into(),
        solution: vec![
            format!("The stride is {blocks} × {threads} = {}.", count(stride)),
            format!(
                "The number of earlier passes is {}. So the thread began at element {}.",
                floor_sum(element, stride),
                count(first)
            ),
            format!(
                "{} = {block} × {threads} + {thread}: block {block}, thread {thread}.",
                count(first)
            ),
        ],
        scenario: in_classroom(timed(blocks, threads, 100)),
    }
}
