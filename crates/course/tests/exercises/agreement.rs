//! Each kind works out its own answers. Here the simulator must give the same, for 1,000 seeds.

use blockwave_course::exercise::{Kind, Passage, Problem, Verdict};
use blockwave_sim::console::Console;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::occupancy::occupancy;
use blockwave_sim::scenario::{Scheduler, Sharing};
use blockwave_sim::{BlockId, BlockRun, PS_PER_US, Scenario, Trace, launch, simulate};

use crate::{number_in, problems};

struct Case {
    seed: u64,
    /// From 1.
    form: u64,
    problem: Problem,
    scenario: Scenario,
}

fn cases(id: &str) -> impl Iterator<Item = Case> {
    let kind = Kind::named(id).expect("the kind exists");
    let forms = kind.forms.len() as u64;
    problems(kind).map(move |(seed, problem)| Case {
        seed,
        form: (seed + forms - 1) % forms + 1,
        scenario: problem.scenario.clone().expect("it has a run"),
        problem,
    })
}

impl Case {
    fn run(&self) -> Trace {
        self.run_with(|_| {})
    }

    fn run_with(&self, change: impl FnOnce(&mut Scenario)) -> Trace {
        let mut scenario = self.scenario.clone();
        change(&mut scenario);
        simulate(&scenario).unwrap_or_else(|error| panic!("seed {}: {error}", self.seed))
    }

    #[track_caller]
    fn takes(&self, part: usize, answer: impl ToString) {
        let (answer, problem) = (answer.to_string(), &self.problem);
        assert!(
            problem.parts[part].check(&answer) == Verdict::Right,
            "seed {} part {part}: the simulator gives {answer}\n{}\n{}",
            self.seed,
            problem.question(),
            problem.answer()
        );
    }

    fn worked(&self, part: usize) -> u64 {
        number_in(&self.problem.parts[part].worked()) as u64
    }

    /// The number that follows these words in the question.
    fn stated_after(&self, words: &str) -> u64 {
        let question = self.problem.question();
        number_in(question.split_once(words).expect("the words are there").1) as u64
    }
}

fn end_us(trace: &Trace) -> u64 {
    trace.end_ps() / PS_PER_US
}

fn kernel_end_us(trace: &Trace, kernel: usize) -> u64 {
    trace.kernels()[kernel].end_ps.expect("it ends") / PS_PER_US
}

fn slots(trace: &Trace) -> u32 {
    trace.kernels()[0].occupancy.blocks_per_sm * trace.gpu().sm_count
}

fn blocks(trace: &Trace, kernel: usize) -> Vec<BlockRun> {
    let indices = 0..trace.kernels()[kernel].grid.count();
    indices
        .filter_map(|index| trace.block(BlockId { kernel, index }))
        .collect()
}

#[test]
fn grids_and_warps() {
    for case in cases("grid-size") {
        let derived = blockwave_sim::scenario::Kernel {
            blocks: None,
            ..case.scenario.kernels[0].clone()
        }
        .grid();
        let grid = case.run().kernels()[0].grid;
        match case.form {
            1 => case.takes(0, derived.unwrap().x),
            2 => [grid.x, grid.y]
                .iter()
                .enumerate()
                .for_each(|(part, blocks)| case.takes(part, blocks)),
            3 => case.takes(1, derived.unwrap().x),
            _ => case.takes(0, derived.unwrap().x - 1),
        }
    }
    for case in cases("thread-index") {
        let warps = case.run().kernels()[0].occupancy.warps_per_block;
        match case.form {
            1 => case.takes(2, warps),
            2 => case.takes(0, warps),
            _ => {}
        }
    }
}

#[test]
fn blocks_per_sm() {
    for case in cases("blocks-per-sm").take(200) {
        let fit = case.run().kernels()[0].occupancy.clone();
        case.takes(0, fit.blocks_per_sm);
        fit.limiters()
            .iter()
            .for_each(|limiter| case.takes(1, limiter.label()));
        case.takes(2, format!("{:.0}%", fit.share * 100.0));
    }
}

#[test]
fn legal_launches() {
    for case in cases("legal-launch") {
        let gpu = Gpu::from_spec(&case.scenario.gpu).unwrap();
        let result = launch::check(&gpu, 0, &case.scenario.kernels[0], case.scenario.arithmetic);
        let causes = [
            ("registers", 4),
            ("shared memory", 5),
            ("grid's", 3),
            ("block's z", 2),
            ("threads", 1),
        ];
        let outcome = result.map_or_else(
            |error| {
                causes
                    .iter()
                    .find(|(words, _)| error.message.contains(words))
                    .unwrap()
                    .1
            },
            |()| 0,
        );
        case.takes(1, &case.problem.parts[1].options()[outcome]);
    }
}

#[test]
fn next_block() {
    for case in cases("next-block") {
        let trace = case.run();
        let now_ps = trace.kernels()[2].launch_ps;
        let Some(Passage::Chip(chip)) = case.problem.statement.last() else {
            panic!("no chip")
        };
        for (sm, shown) in chip.sms.iter().enumerate() {
            let mut held: Vec<usize> = trace
                .resident(sm as u32, now_ps - 1)
                .iter()
                .map(|run| run.id.kernel)
                .collect();
            held.sort_unstable();
            assert!(
                shown.iter().map(|block| block.kernel).eq(held),
                "seed {} SM {sm}",
                case.seed
            );
        }
        let started: Vec<BlockRun> = blocks(&trace, 2)
            .into_iter()
            .filter(|run| run.start_ps == now_ps)
            .collect();
        case.takes(
            0,
            started
                .first()
                .map_or("None: it waits".to_owned(), |run| run.sm.to_string()),
        );
        case.takes(1, started.len());
        if case.form == 1 {
            started.iter().for_each(|run| case.takes(0, run.sm));
        }
    }
}

#[test]
fn waves() {
    for case in cases("waves") {
        let trace = case.run();
        case.takes([2, 2, 1, 0][case.form as usize - 1], end_us(&trace));
        match case.form {
            1 => case.takes(0, slots(&trace)),
            2 => case.takes(0, format!("{:.2}", trace.kernels()[0].waves)),
            3 => case.takes(0, blocks(&trace, 0).last().unwrap().start_ps / PS_PER_US),
            _ => {
                let with_grid = |blocks: u64| {
                    end_us(&case.run_with(|s| s.kernels[0].blocks = Some(blocks.into())))
                };
                assert_eq!(with_grid(case.worked(1)), end_us(&trace));
                assert!(with_grid(case.worked(1) + 1) > end_us(&trace));
                let with_sms =
                    |sms: u64| end_us(&case.run_with(|s| s.gpu.sm_count = Some(sms as u32)));
                let deadline_us = case.stated_after("finish by ");
                assert!(
                    with_sms(case.worked(2)) <= deadline_us
                        && with_sms(case.worked(2) - 1) > deadline_us
                );
            }
        }
    }
}

#[test]
fn batches() {
    for case in cases("batch-time") {
        case.takes(if case.form == 1 { 0 } else { 2 }, end_us(&case.run()));
        if case.form == 1 {
            case.takes(
                1,
                end_us(&case.run_with(|s| s.scheduler = Some(Scheduler::Dynamic))),
            );
        }
    }
}

#[test]
fn deadlocks() {
    for case in cases("deadlock") {
        let trace = case.run();
        case.takes(0, slots(&trace));
        case.takes(
            1,
            if trace.deadlock().is_some() {
                "It deadlocks"
            } else {
                "It finishes"
            },
        );
        let hangs = |sms: u64| {
            sms == 0
                || case
                    .run_with(|s| s.gpu.sm_count = Some(sms as u32))
                    .deadlock()
                    .is_some()
        };
        assert!(
            !hangs(case.worked(2)) && hangs(case.worked(2) - 1),
            "seed {}",
            case.seed
        );
    }
}

#[test]
fn streams() {
    for case in cases("streams") {
        let trace = case.run();
        case.takes(0, kernel_end_us(&trace, 1));
        case.takes(
            1,
            trace.kernels().last().unwrap().start_ps.unwrap() / PS_PER_US,
        );
        case.takes(2, end_us(&trace));
    }
}

#[test]
fn sms_under_mps() {
    for case in cases("mps-sms") {
        let trace = case.run();
        let sms = |process: usize| trace.processes()[process].sm_count;
        match case.form {
            1 | 4 => (0..2).for_each(|client| case.takes(client, sms(client))),
            2 => [u64::from(sms(0)), end_us(&trace)]
                .iter()
                .enumerate()
                .for_each(|(part, n)| case.takes(part, n)),
            _ => {
                let is_enough = |percent: &u32| {
                    u64::from(trace.gpu().mps_sm_count((*percent).into()))
                        >= case.stated_after("at least ")
                };
                case.takes(0, (1..=100).find(is_enough).unwrap());
                case.takes(1, sms(0));
            }
        }
    }
}

#[test]
fn console_order() {
    for case in cases("console-order") {
        let Passage::Code(listing) = &case.problem.statement[1] else {
            panic!("no commands")
        };
        let lines: Vec<&str> = listing.lines().map(|line| line[2..].trim()).collect();
        let printed = |lines: &[&str]| -> Vec<String> {
            let mut console = Console::new(&case.scenario.gpu).unwrap();
            let replies = lines.iter().flat_map(|line| console.run(line).lines);
            replies
                .filter_map(|line| Some(line.strip_prefix("multiProcessorCount: ")?.to_owned()))
                .collect()
        };
        if case.form != 2 {
            let printed = printed(&lines);
            assert_eq!(printed.len(), case.problem.parts.len());
            printed
                .iter()
                .enumerate()
                .for_each(|(part, sms)| case.takes(part, sms));
            continue;
        }
        for order in case.problem.parts[0].options() {
            let typed = order
                .split(", ")
                .map(|letter| lines["ABCD".find(letter).unwrap()]);
            let sms = printed(&typed.chain(["./a.out"]).collect::<Vec<_>>())
                .pop()
                .unwrap();
            let is_right =
                |part: usize, text| case.problem.parts[part].check(text) == Verdict::Right;
            assert_eq!(
                is_right(0, order),
                is_right(1, &sms),
                "seed {}: {order}",
                case.seed
            );
        }
    }
}

#[test]
fn sharing() {
    for case in cases("sharing") {
        let under = |sharing| {
            case.run_with(|scenario| {
                scenario.sharing = Some(sharing);
                scenario
                    .processes
                    .iter_mut()
                    .for_each(|process| process.mps_percent = None);
            })
        };
        let alone = |task: usize| {
            end_us(&case.run_with(|scenario| {
                scenario.kernels = vec![scenario.kernels[task].clone()];
                scenario.processes = vec![scenario.processes[task].clone()];
            }))
        };
        let serial_us = (0..case.scenario.processes.len()).map(alone).sum();
        let sliced = under(Sharing::TimeSlice);
        let answers = match case.form {
            1 => vec![serial_us, end_us(&sliced), end_us(&case.run())],
            2 => vec![
                kernel_end_us(&sliced, 0),
                kernel_end_us(&sliced, 1),
                end_us(&under(Sharing::Mps)),
            ],
            3 => vec![serial_us, end_us(&sliced)],
            _ => vec![end_us(&sliced), end_us(&case.run())],
        };
        answers
            .iter()
            .enumerate()
            .for_each(|(part, time_us)| case.takes(part, time_us));
    }
}

#[test]
fn a_tuned_launch_is_right_exactly_if_it_meets_the_goal() {
    for case in cases("tune-launch") {
        let gpu = Gpu::from_spec(&case.scenario.gpu).unwrap();
        let meets_goal = |value: u64| {
            let mut kernel = case.scenario.kernels[0].clone();
            match case.form {
                1 | 2 => kernel.threads = value.into(),
                3 => kernel.registers = Some(value as u32),
                _ => kernel.shared_bytes = value as u32 * 1024,
            }
            let fit = occupancy(&gpu, &kernel.needs(), case.scenario.arithmetic);
            match case.form {
                1 => {
                    u64::from(fit.blocks_per_sm * fit.warps_per_block)
                        >= case.stated_after("so that ")
                }
                2 => {
                    end_us(&case.run_with(|s| s.kernels = vec![kernel]))
                        <= case.stated_after("within ")
                }
                _ => u64::from(fit.blocks_per_sm) >= case.stated_after("at least "),
            }
        };
        if case.form > 2 {
            assert!(
                meets_goal(case.worked(0)) && !meets_goal(case.worked(0) + 1),
                "seed {}",
                case.seed
            );
            continue;
        }
        for threads in (32..=1024).step_by(32) {
            let is_right = case.problem.parts[0].check(&threads.to_string()) == Verdict::Right;
            assert_eq!(
                is_right,
                meets_goal(threads),
                "seed {}: {threads}",
                case.seed
            );
        }
    }
}

#[test]
fn timelines() {
    for case in cases("infer-launch") {
        let Passage::Timeline(timeline) = &case.problem.statement[1] else {
            panic!("no timeline")
        };
        let mut shown: Vec<_> = timeline
            .bars
            .iter()
            .map(|bar| (bar.start_us, bar.end_us))
            .collect();
        shown.sort_unstable();
        let gives_picture = |trace: Trace| {
            let runs = blocks(&trace, 0).into_iter();
            let mut stays: Vec<_> = runs
                .map(|run| (run.start_ps / PS_PER_US, run.end_ps / PS_PER_US))
                .collect();
            stays.sort_unstable();
            stays == shown
        };
        assert!(gives_picture(case.run()), "seed {}", case.seed);
        case.takes(0, case.run().kernels()[0].grid.count());
        let most = [0, 0, 100, 40][case.form as usize - 1];
        for value in (1..=most).filter(|_| case.seed < 200) {
            let trace = case.run_with(|scenario| match case.form {
                3 => scenario.processes[0].mps_percent = Some(value.into()),
                _ => scenario.kernels[0].shared_bytes = value * 1024,
            });
            let is_right = case.problem.parts[1]
                .check(&format!("{value} {}", case.problem.parts[1].unit()))
                == Verdict::Right;
            assert_eq!(
                is_right,
                gives_picture(trace),
                "seed {}: {value}",
                case.seed
            );
        }
    }
}
