//! How many blocks cover a problem, and what is left over.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::{Arithmetic, Dim, Kernel};
use blockwave_sim::text::count;

use crate::exercise::machine::{ceil_sum, floor_sum, in_classroom, timed};
use crate::exercise::{Dice, Part, Passage, Problem};

const ROUNDED_DOWN: &str = "That rounds down, and leaves the last elements without a thread.";

pub(super) const FORMS: &[&str] = &[
    "A vector",
    "An image",
    "Several elements a thread",
    "A grid that was rounded down",
];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let threads = dice.pick(&[64, 96, 128, 192, 256, 384, 512, 1024]);
    let n = dice.within(110..=9_999) * dice.pick(&[10, 10, 25]);
    match dice.form {
        0 => vector(n, threads),
        1 => image(dice),
        2 => several_each(n, threads, dice.pick(&[2, 3, 4, 8])),
        _ => rounded_down(n + u64::from(n.is_multiple_of(threads)), threads),
    }
}

fn vector(n: u64, threads: u64) -> Problem {
    let blocks = n.div_ceil(threads);
    let launched = blocks * threads;
    Problem {
        statement: vec![
            Passage::Text(format!(
                "A kernel adds two vectors of {} elements, with one thread for each element and \
                 {} threads in a block.",
                count(n),
                count(threads)
            )),
            Passage::Code(
                "int i = blockIdx.x * blockDim.x + threadIdx.x;\nif (i < n) c[i] = a[i] + b[i];"
                    .into(),
            ),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count(
                "What is the smallest grid that covers them?",
                "blocks",
                blocks,
            )
            .slip(n / threads, ROUNDED_DOWN),
            Part::count(
                "How many threads then fail `i < n`?",
                "threads",
                launched - n,
            )
            .slip(
                n % threads,
                "That many threads of the last block do have an element.",
            ),
        ],
        hint: "A grid can't have part of a block, so divide and round up. Then compare the threads launched with \
               the elements."
            .into(),
        solution: vec![
            format!(
                "A grid can't have part of a block, so it needs {}.",
                ceil_sum(n, threads)
            ),
            format!(
                "That launches {} × {} = {} threads, of which {2} − {} = {} have no element. The \
                 `if` keeps such threads from writing past the end.",
                count(blocks),
                count(threads),
                count(launched),
                count(n),
                launched - n
            ),
        ],
        scenario: in_classroom(Kernel {
            elements: Some(n),
            ..timed(blocks, threads, 100)
        }),
    }
}

fn image(dice: &mut Dice) -> Problem {
    let (width, height) = (dice.within(10..=128) * 5, dice.within(8..=96) * 5);
    let (x, y) = dice.pick(&[
        (16, 16),
        (32, 8),
        (8, 8),
        (32, 32),
        (16, 8),
        (64, 4),
        (32, 16),
    ]);
    let (across, down) = (width.div_ceil(x), height.div_ceil(y));
    let idle = across * x * down * y - width * height;
    Problem {
        statement: vec![Passage::Text(format!(
            "An image is {width} pixels wide and {height} high. A kernel gives each pixel a \
             thread, in blocks of `dim3({x}, {y})`, with x running across. Use the smallest grid \
             that covers the image."
        ))],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count("What is `gridDim.x`?", "blocks", across).slip(width / x, ROUNDED_DOWN),
            Part::count("What is `gridDim.y`?", "blocks", down).slip(height / y, ROUNDED_DOWN),
            Part::count("How many threads fall outside the image?", "threads", idle),
        ],
        hint: "Round up along each axis on its own. The grid then covers a rectangle at least as \
               large as the image."
            .into(),
        solution: vec![
            format!(
                "The number of blocks across is {}. The number down is {}.",
                ceil_sum(width, x),
                ceil_sum(height, y)
            ),
            format!(
                "The grid covers {} × {} = {} positions and the image has {width} × {height} = {}, \
                 so {} threads fall outside it.",
                across * x,
                down * y,
                count(idle + width * height),
                count(width * height),
                count(idle)
            ),
        ],
        scenario: in_classroom(Kernel {
            blocks: Dim::from_axes(&[across, down]),
            threads: Dim { x, y, z: 1 },
            ..timed(1, 1, 100)
        }),
    }
}

fn several_each(n: u64, threads: u64, each: u64) -> Problem {
    let busy = n.div_ceil(each);
    let blocks = busy.div_ceil(threads);
    Problem {
        statement: vec![
            Passage::Text(format!(
                "A kernel scales {} elements in blocks of {} threads. Each thread takes {each} \
                 neighbouring elements.",
                count(n),
                count(threads)
            )),
            Passage::Code(format!(
                "int first = {each} * (blockIdx.x * blockDim.x + threadIdx.x);\n\
                 for (int i = first; i < first + {each} && i < n; i++) a[i] *= 2;"
            )),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count(
                "How many threads have at least one element?",
                "threads",
                busy,
            )
            .slip(n / each, ROUNDED_DOWN),
            Part::count(
                "What is the smallest grid that covers them?",
                "blocks",
                blocks,
            )
            .slip(busy / threads, ROUNDED_DOWN)
            .slip(
                n.div_ceil(threads),
                "That would give every element a thread of its own.",
            ),
        ],
        hint: "Count threads first, and blocks from those. Round up both times.".into(),
        solution: vec![
            format!("The number of threads with work is {}.", ceil_sum(n, each)),
            format!(
                "The number of blocks for those threads is {}.",
                ceil_sum(busy, threads)
            ),
        ],
        scenario: in_classroom(Kernel {
            elements: Some(busy),
            ..timed(blocks, threads, 100)
        })
        .map(|scenario| Scenario {
            title: Some(format!(
                "Here each element stands for one thread's group of {each}"
            )),
            ..scenario
        }),
    }
}

fn rounded_down(n: u64, threads: u64) -> Problem {
    let launched = n / threads;
    Problem {
        statement: vec![
            Passage::text(
                "This launch should give each of `n` elements a thread, but some results come \
                 back untouched.",
            ),
            Passage::Code(format!(
                "int n = {n};\nscale<<<n / {threads}, {threads}>>>(a, n);"
            )),
        ],
        arithmetic: Some(Arithmetic::Textbook),
        parts: vec![
            Part::count("How many blocks does it launch?", "blocks", launched).slip(
                launched + 1,
                "That is what it needs. What does C's `/` give?",
            ),
            Part::count("How many elements get no thread?", "elements", n % threads),
        ],
        hint: "Dividing one `int` by another drops the remainder.".into(),
        solution: vec![
            format!("Integer division rounds down: {}.", floor_sum(n, threads)),
            format!(
                "Those blocks cover {} elements, which leaves {}. CUDA reports no error.",
                count(launched * threads),
                n % threads
            ),
            format!(
                "`(n + {}) / {threads}` rounds up, and mends it.",
                threads - 1
            ),
        ],
        scenario: in_classroom(Kernel {
            elements: Some(n),
            ..timed(launched, threads, 100)
        }),
    }
}
