//! How long each block takes: a set time, or what its threads' work makes it.

use std::mem::discriminant;

use blockwave_sim::measured::starting_works;
use blockwave_sim::scenario::{BlockTimes, Kernel};
use blockwave_sim::work::{CustomWork, Work};
use yew::prelude::*;

use super::{field, hint, picked};
use crate::playground::editor::Editor;
use crate::ui::{Choice, Field, Select, parse};

/// A longer list is more than a field can show, so it is edited in a file.
const LONGEST_EDITED_LIST: usize = 5000;

pub fn view(editor: &Editor) -> Html {
    let kernel = editor.kernel();
    let noun = if kernel.items.is_some() {
        "item"
    } else {
        "block"
    };
    html! {
        <div class="timing" data-control="timing">
            {kernel_choice(editor)}
            if let Some(times) = &kernel.block_us {
                {times_choice(editor, times, noun)}
                {time_fields(editor, times)}
                {hint(format!("Here every {noun} takes the time that you set. Choose a real kernel to have it worked out."))}
            }
            if let Some(work) = &kernel.work { {work_fields(editor, work)} }
        </div>
    }
}

/// Each real kernel starts from about the present problem size.
fn kernel_choice(editor: &Editor) -> Html {
    let kernel = editor.kernel();
    let threads = (kernel.grid()).map_or(1, |grid| grid.times(kernel.threads).count());
    let works = starting_works(&editor.gpu, kernel.kept_size().unwrap_or(threads));
    let options: Vec<Option<Work>> = [None]
        .into_iter()
        .chain(works.into_iter().map(Some))
        .collect();
    let id = |work: &Option<Work>| work.as_ref().map(Work::id);
    let current = options
        .iter()
        .position(|option| id(option) == id(&kernel.work));
    let choice = |(index, option): (usize, &Option<Work>)| match option {
        None => Choice::new(index.to_string(), "Blocks with a set time"),
        Some(work) => Choice::new(index.to_string(), work.label()).under("Real kernels"),
    };
    let choices: Vec<Choice> = options.iter().enumerate().map(choice).collect();
    let set = editor.set_kernel(move |kernel, text| {
        match picked(&options, text)? {
            None => kernel.set_times(time_patterns(kernel).swap_remove(0).1),
            Some(work) => kernel.set_work(work),
        }
        Ok(())
    });
    html!(<Select label="Kernel" {choices} value={current.unwrap_or(0).to_string()} {set} />)
}

fn times_choice(editor: &Editor, times: &BlockTimes, noun: &str) -> Html {
    let options = time_patterns(editor.kernel());
    let current =
        (options.iter()).position(|(_, option)| discriminant(option) == discriminant(times));
    let choices: Vec<Choice> = (options.iter().enumerate())
        .map(|(index, (label, _))| Choice::new(index.to_string(), *label))
        .collect();
    let set = editor.set_kernel(move |kernel, text| {
        picked(&options, text).map(|(_, times)| kernel.set_times(times))
    });
    html!(<Select label={format!("Each {noun}")} {choices} value={current.unwrap_or(0).to_string()} {set} />)
}

/// Each starts from about the present time.
fn time_patterns(kernel: &Kernel) -> Vec<(&'static str, BlockTimes)> {
    let us = match kernel.block_us {
        Some(
            BlockTimes::Equal(us)
            | BlockTimes::SlowEvery { others: us, .. }
            | BlockTimes::SlowScattered { others: us, .. },
        ) => us,
        Some(BlockTimes::Range { min, max }) => min.midpoint(max),
        _ => 100.0,
    };
    let (slow, others) = (us * 4.0, us);
    vec![
        ("takes the same", BlockTimes::Equal(us)),
        (
            "varies in a range",
            BlockTimes::Range {
                min: us * 4.0 / 5.0,
                max: us * 6.0 / 5.0,
            },
        ),
        (
            "slow every k-th",
            BlockTimes::SlowEvery {
                every: 16,
                slow,
                others,
            },
        ),
        (
            "slow at random",
            BlockTimes::SlowScattered {
                one_in: 10,
                slow,
                others,
            },
        ),
        (
            "follows a list",
            BlockTimes::Listed(vec![us, us * 2.0, us / 2.0]),
        ),
    ]
}

fn time_fields(editor: &Editor, times: &BlockTimes) -> Html {
    let time = |label, value: f64, with: Box<dyn Fn(f64) -> BlockTimes>| {
        field(
            label,
            value,
            "µs",
            editor.set_kernel(move |kernel, text| {
                parse::microseconds(text).map(|us| kernel.set_times(with(us)))
            }),
        )
    };
    let mixed =
        |label, period: u64, slow: f64, others: f64, with: fn(u32, f64, f64) -> BlockTimes| {
            let set_period = editor.set_kernel(move |kernel, text| {
                parse::whole(text, 1..=u32::MAX)
                    .map(|period| kernel.set_times(with(period, slow, others)))
            });
            let kept = u32::try_from(period).unwrap_or(u32::MAX);
            html! {
                <>
                    {field(label, period, "", set_period)}
                    {time("Slow ones", slow, Box::new(move |slow| with(kept, slow, others)))}
                    {time("The others", others, Box::new(move |others| with(kept, slow, others)))}
                </>
            }
        };
    match *times {
        BlockTimes::Equal(us) => time("Time", us, Box::new(BlockTimes::Equal)),
        BlockTimes::Range { min, max } => html! {
            <>
                {time("Shortest", min, Box::new(move |min| BlockTimes::Range { min, max }))}
                {time("Longest", max, Box::new(move |max| BlockTimes::Range { min, max }))}
                {reshuffle(editor)}
            </>
        },
        BlockTimes::SlowEvery {
            every,
            slow,
            others,
        } => mixed(
            "Slow one every",
            every,
            slow,
            others,
            |every, slow, others| BlockTimes::SlowEvery {
                every: every.into(),
                slow,
                others,
            },
        ),
        BlockTimes::SlowScattered {
            one_in,
            slow,
            others,
        } => mixed(
            "Slow one in",
            one_in.into(),
            slow,
            others,
            |one_in, slow, others| BlockTimes::SlowScattered {
                one_in,
                slow,
                others,
            },
        ),
        BlockTimes::Listed(ref list) if list.len() > LONGEST_EDITED_LIST => {
            hint("This list is too long to edit here. Export it, edit the file and open that.")
        }
        BlockTimes::Listed(ref list) => html! {
            <Field label="Times in µs; a short list repeats" is_text=true value={list.iter().map(f64::to_string).collect::<Vec<_>>().join(", ")}
                set={editor.set_kernel(|kernel, text| parse::numbers(text).map(|list| kernel.set_times(BlockTimes::Listed(list))))} />
        },
    }
}

fn reshuffle(editor: &Editor) -> Html {
    let mut reshuffled = (*editor.scenario).clone();
    reshuffled.seed = Some(reshuffled.seed.unwrap_or(1).wrapping_add(1));
    html!(<button type="button" class="link" onclick={editor.opens(reshuffled)}>{"Reshuffle the times"}</button>)
}

fn work_fields(editor: &Editor, work: &Work) -> Html {
    let number = |label, value: u64, with: Box<dyn Fn(u64) -> Work>| {
        field(
            label,
            value,
            "",
            editor.set_kernel(move |kernel, text| {
                parse::whole(text, 0..=1 << 48).map(|value| kernel.set_work(with(value)))
            }),
        )
    };
    match *work {
        Work::Matmul { n } => number("Matrix side n", n, Box::new(|n| Work::Matmul { n })),
        Work::VectorAdd { n } => number("Elements n", n, Box::new(|n| Work::VectorAdd { n })),
        Work::Fma { n, iterations } => html! {
            <>
                {number("Elements n", n, Box::new(move |n| Work::Fma { n, iterations }))}
                {number("Iterations", iterations, Box::new(move |iterations| Work::Fma { n, iterations }))}
            </>
        },
        Work::Empty {} => hint("Its blocks only start and end."),
        Work::Custom(own) => {
            let part = |label, value: u64, set: fn(&mut CustomWork, u64)| {
                let with = move |value| {
                    let mut own = own;
                    set(&mut own, value);
                    Work::Custom(own)
                };
                number(label, value, Box::new(with))
            };
            html! {
                <>
                    {part("Elements n", own.n, |own, n| own.n = n)}
                    {hint("For each thread:")}
                    {part("Operations", own.operations, |own, value| own.operations = value)}
                    {part("Chained operations", own.dependent_operations, |own, value| own.dependent_operations = value)}
                    {part("Bytes moved", own.bytes, |own, value| own.bytes = value)}
                    {part("Chained loads", own.dependent_loads, |own, value| own.dependent_loads = value)}
                    {part("Percent from L1", own.cached_percent.into(), |own, value| own.cached_percent = value.try_into().unwrap_or(u32::MAX))}
                    {hint("In a chain, each step needs the result of the one before.")}
                </>
            }
        }
    }
}
