//! Several processes, and MPS.

use blockwave_course::exercise::{Passage, Verdict};
use blockwave_sim::console::Console;
use blockwave_sim::scenario::Sharing;

use super::{cases, end_us, kernel_end_us};

#[test]
fn sms_under_mps() {
    for case in cases("mps-sms") {
        let trace = case.run();
        let sms = |process: usize| trace.processes()[process].sm_count;
        match case.form {
            1 => (0..2).for_each(|client| case.takes(client, sms(client))),
            4 => (0..2).for_each(|client| case.takes(client, sms(1 - client))),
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
        let orders = case.problem.parts[0].options();
        assert!(orders.contains(&case.problem.parts[0].worked()));
        for order in orders {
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
