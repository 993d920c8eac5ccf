//! What programs see after MPS commands given in some order.

use blockwave_sim::Scenario;
use blockwave_sim::scenario::Arithmetic;

use super::mps_sms::{CARDS, Card};
use crate::exercise::machine::joined;
use crate::exercise::{Dice, Part, Passage, Problem};

const PERCENTS: [u64; 10] = [10, 20, 25, 30, 40, 50, 60, 70, 75, 80];
const FIRST_PID: u32 = 1001;
const HINT: &str = "Keep two figures as you go down the lines: the daemon's default, and what the \
                    running server holds, if there is one yet.";

#[derive(Clone, Copy, PartialEq)]
enum Command {
    StartDaemon,
    SetDefault(u64),
    SetServer(u64),
    StopServer,
    /// With the client's own percentage, if it sets one.
    Run(Option<u64>),
}

/// The commands so far, and where they have led.
#[derive(Default)]
struct Session {
    default: Option<u64>,
    /// Its process id and its percentage.
    server: Option<(u32, u64)>,
    pids_used: u32,
    lines: Vec<String>,
    story: Vec<String>,
    /// The line and the limit of each run.
    runs: Vec<(usize, u64)>,
}

pub(super) const FORMS: &[&str] = &[
    "Predict two runs",
    "Put commands in order",
    "Predict three runs",
];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let card = dice.pick(&CARDS);
    match dice.form {
        0 => predict(dice, card, 2),
        1 => put_in_order(dice, card),
        _ => predict(dice, card, 3),
    }
}

fn predict(dice: &mut Dice, card: Card, runs: u64) -> Problem {
    let session = dice.until(|dice| {
        let mut session = Session::default();
        if dice.one_in(5) {
            session.take(Command::Run(Some(dice.pick(&PERCENTS))), card);
        }
        session.take(Command::StartDaemon, card);
        while (session.runs.len() as u64) < runs {
            let percent = dice.pick(&PERCENTS);
            let (default, has_server) = (Command::SetDefault(percent), session.server.is_some());
            let commands: &[Command] = match dice.within(0..=5) {
                0 => &[],
                1 if has_server => &[Command::SetServer(percent)],
                2 if has_server => &[default, Command::StopServer],
                3 if has_server => &[Command::StopServer, default],
                _ => &[default],
            };
            commands
                .iter()
                .for_each(|&command| session.take(command, card));
            let own = dice.one_in(3).then(|| dice.pick(&PERCENTS));
            session.take(Command::Run(own), card);
        }
        (session.lines.len() >= 4).then_some(session)
    });
    let numbered = (session.lines.iter().zip(1..)).map(|(line, n)| format!("{n:>2}  {line}"));
    let part = |&(line, percent): &(usize, u64)| {
        Part::count(
            format!("How many SMs does line {line} print?"),
            "SMs",
            card.sms_at(percent),
        )
    };
    let (last_line, last_percent) = session.runs.last().copied().unwrap_or_default();
    Problem {
        statement: vec![
            opening(card),
            Passage::Code(joined(numbered, "\n")),
            rules(card),
        ],
        arithmetic: Some(Arithmetic::Hardware),
        parts: session.runs.iter().map(part).collect(),
        hint: HINT.into(),
        solution: (session.story.iter().zip(1..))
            .map(|(step, n)| format!("Line {n}: {step}"))
            .collect(),
        scenario: Some(Scenario {
            title: Some(format!("This is the last run, on line {last_line}")),
            ..card.running(&[last_percent])
        }),
    }
}

fn put_in_order(dice: &mut Dice, card: Card) -> Problem {
    const LETTERS: [&str; 4] = ["A", "B", "C", "D"];
    let mut percents = PERCENTS;
    dice.shuffle(&mut percents);
    let (wanted, other) = (percents[0], percents[1]);
    let fourth = dice.pick(&[Command::SetDefault(other), Command::Run(Some(other))]);
    let mut commands = [
        Command::StartDaemon,
        Command::SetDefault(wanted),
        Command::Run(None),
        fourth,
    ];
    dice.shuffle(&mut commands);
    let play = |order: [usize; 4]| {
        let mut session = Session::default();
        order
            .iter()
            .for_each(|&at| session.take(commands[at], card));
        session
    };
    let limit_after = |order| {
        let mut session = play(order);
        session.take(Command::Run(None), card);
        session.runs.last().map_or(100, |run| run.1)
    };
    let (right, mut orders) = (dice.within(0..=3) as usize, Vec::new());
    while orders.len() < 4 {
        let mut order = [0, 1, 2, 3];
        dice.shuffle(&mut order);
        if !orders.contains(&order) && (limit_after(order) == wanted) == (orders.len() == right) {
            orders.push(order);
        }
    }
    let name = |order: [usize; 4]| order.map(|at| LETTERS[at]).join(", ");
    let options: Vec<String> = orders.iter().copied().map(name).collect();
    let listing = (LETTERS.iter().zip(commands))
        .map(|(letter, command)| format!("{letter}  {}", command.line(0)));
    let steps = orders[right].iter().zip(play(orders[right]).story);
    let mut solution: Vec<String> = steps
        .map(|(&at, step)| format!("{}: {step}", LETTERS[at]))
        .collect();
    solution.push(format!(
        "So the last run gets {wanted}%. {}",
        card.working(wanted)
    ));
    let outcomes = orders
        .iter()
        .map(|&order| format!("{} gives {}%", name(order), limit_after(order)));
    solution.push(format!(
        "The order matters, because {}.",
        joined(outcomes, ", and ")
    ));
    Problem {
        statement: vec![
            opening(card),
            Passage::Code(joined(listing, "\n")),
            Passage::Text(format!(
                "Each of these is typed once, and then `./a.out` is run one last time. That run \
                 should be capped at {wanted}%."
            )),
            rules(card),
        ],
        arithmetic: Some(Arithmetic::Hardware),
        parts: vec![
            Part::choice("Which order does it?", &options, [right]),
            Part::count(
                "How many SMs does the last run then print?",
                "SMs",
                card.sms_at(wanted),
            ),
        ],
        hint: HINT.into(),
        solution,
        scenario: Some(card.running(&[wanted])),
    }
}

fn opening(card: Card) -> Passage {
    Passage::Text(format!(
        "A Linux machine has {} with {} SMs. MPS (Multi-Process Service) is not running yet. `./a.out` \
         prints how many SMs it sees, and exits.",
        card.name, card.sms
    ))
}

fn rules(card: Card) -> Passage {
    Passage::Rules(vec![
        "`-d` starts the daemon, with a default of 100%. Without it, commands and percentages do \
         nothing."
            .into(),
        "A client that finds the daemon but no server starts one. The server copies the default \
         then, and outlives its clients."
            .into(),
        "Only `set_active_thread_percentage` changes a running server.".into(),
        "A client gets the lower of the server's percentage and its own.".into(),
        card.rule(),
    ])
}

impl Command {
    fn line(self, server_pid: u32) -> String {
        let control = |words: String| format!("echo {words} | nvidia-cuda-mps-control");
        match self {
            Self::StartDaemon => "nvidia-cuda-mps-control -d".to_owned(),
            Self::SetDefault(percent) => {
                control(format!("set_default_active_thread_percentage {percent}"))
            }
            Self::SetServer(percent) => {
                control(format!(
                    "set_active_thread_percentage {server_pid} {percent}"
                )) + &format!("  # {server_pid} is the server")
            }
            Self::StopServer => {
                control(format!("shutdown_server {server_pid}"))
                    + &format!("  # {server_pid} is the server")
            }
            Self::Run(None) => "./a.out".to_owned(),
            Self::Run(Some(percent)) => {
                format!("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE={percent} ./a.out")
            }
        }
    }
}

impl Session {
    fn take(&mut self, command: Command, card: Card) {
        let pid = self.server.map_or(0, |(pid, _)| pid);
        self.lines.push(command.line(pid));
        let step = match (command, self.default, self.server) {
            (Command::Run(own), ..) => self.run(own, card),
            (Command::StartDaemon, ..) => {
                self.default = Some(100);
                "the daemon starts, with a default of 100% and no server.".to_owned()
            }
            (_, None, _) => "there is no daemon to hear this.".to_owned(),
            (Command::SetDefault(percent), _, server) => {
                self.default = Some(percent);
                match server {
                    Some((_, held)) => format!(
                        "the default becomes {percent}%, but the running server keeps its {held}%."
                    ),
                    None => format!("the default becomes {percent}%, in time for the next server."),
                }
            }
            (Command::SetServer(percent), ..) => {
                self.server = Some((pid, percent));
                format!("the running server changes to {percent}%, for later clients.")
            }
            (Command::StopServer, ..) => {
                self.server = None;
                "the server ends, so the next client will start a new one.".to_owned()
            }
        };
        self.story.push(step);
    }

    fn run(&mut self, own: Option<u64>, card: Card) -> String {
        let (held, how) = match (self.default, self.server) {
            (None, _) => {
                self.pids_used += 1;
                self.runs.push((self.lines.len(), 100));
                return format!(
                    "with no daemon there is no cap, so it sees all {} SMs.",
                    card.sms
                );
            }
            (_, Some((_, held))) => (held, "joins the server, which holds"),
            (Some(default), None) => {
                self.server = Some((FIRST_PID + self.pids_used, default));
                self.pids_used += 1;
                (default, "starts a server, which copies the default of")
            }
        };
        self.pids_used += 1;
        let percent = own.map_or(held, |own| own.min(held));
        self.runs.push((self.lines.len(), percent));
        let lower = own.map(|own| format!(" It asks for {own}%, and the lower of the two counts."));
        format!(
            "the client {how} {held}%.{} {}",
            lower.unwrap_or_default(),
            card.working(percent)
        )
    }
}
