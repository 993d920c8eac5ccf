//! As much of a shell as people use around MPS.

use blockwave_base::text::Sentence;

use super::environment::{Environment, PARTITION_VARIABLE};
use super::vocabulary;

const CONTROL_PROGRAM: &str = "nvidia-cuda-mps-control";
const SAMPLE_PROGRAM: &str = "a.out";
const MOST_CONTEXTS: usize = 8;

/// Programs that people run around MPS. A line of one other word is taken as a control command.
const OTHER_PROGRAMS: &str = "bash cat cd clear deviceQuery docker echo exit gcc grep htop ipython \
    jupyter kill ls make man mkdir mpiexec mpirun ncu nsys nvcc nvidia-cuda-mps-server nvidia-smi \
    nvprof nvtop printenv pwd python python3 sbatch sh sleep srun top torchrun watch whoami";

pub(super) enum Command {
    Nothing,
    /// Something that this shell lacks, with advice.
    Unsupported(Sentence),
    /// `export` or `unset`: the environment is the shell's own from now on.
    Export,
    StartDaemon,
    /// The control program with `-q` alone.
    ReadyDevices,
    Control(Vec<String>),
    /// A word that may be meant for the daemon or for the shell.
    UnknownWord(String),
    Launch(Launch),
    /// `kill PID`, or `wait` for every client.
    Stop(Option<u32>),
}

pub(super) struct Launch {
    /// The program that was asked for, if the sample program runs in its place.
    pub stands_in_for: Option<String>,
    pub contexts: Vec<ContextRequest>,
    pub in_background: bool,
}

/// What the sample program does before it makes a further context.
pub(super) enum ContextRequest {
    SetVariable(String),
    AskForSms(u32),
}

/// The command, and the environment that it runs in.
pub(super) fn parse(line: &str, exported: &Environment) -> (Command, Environment) {
    let typed = line.trim_start_matches(['$', '>', ' ', '\t', '\u{feff}']);
    let has_control_prompt = line[..line.len() - typed.len()].contains('>');
    let line = (typed.split('#').next().unwrap_or_default())
        .replace(['"', '\'', '“', '”', '‘', '’'], "")
        .replace(['–', '−'], "-")
        .replace('|', " | ");
    let bare = line.trim_end().trim_end_matches(['&', ';']);
    if bare.contains(['&', ';']) {
        let advice = Sentence::new("Give one command on each line.");
        return (Command::Unsupported(advice), exported.clone());
    }
    let is_filler = |word: &&str| matches!(*word, "sudo" | "-E" | "env" | "nohup");
    let words: Vec<&str> = bare.split_whitespace().filter(|w| !is_filler(w)).collect();
    let (assignments, words) = split_assignments(&words);
    let command = match words {
        [] if assignments.is_empty() => Command::Nothing,
        [] => Command::Unsupported(
            Sentence::new("A variable set on a line of its own reaches no program. Put ")
                .code("export")
                .text(" before it, or a command after it."),
        ),
        ["export", assignments @ ..] => return (Command::Export, exported.with(assignments)),
        ["unset", names @ ..] => return (Command::Export, exported.without(names)),
        ["wait"] => Command::Stop(None),
        ["kill", .., pid] => Command::Stop(Some(pid.parse().unwrap_or(0))),
        ["echo", rest @ ..] => return piped(rest, exported),
        [program, "<<<", command @ ..] if file_name(program) == CONTROL_PROGRAM => control(command),
        [program, options @ ..] if file_name(program) == CONTROL_PROGRAM => {
            control_program(options)
        }
        [program, ..] if words.contains(&"|") || is_other_program(program) => {
            not_simulated(&words.join(" "))
        }
        [program, options @ ..] if program.contains('/') || *program == SAMPLE_PROGRAM => {
            launch(program, options, line.trim_end().ends_with('&'))
        }
        [name, ..] if has_control_prompt || vocabulary::looks_like_a_command(name) => {
            control(words)
        }
        [word] if assignments.is_empty() => Command::UnknownWord((*word).to_owned()),
        _ => not_simulated(&words.join(" ")),
    };
    (command, exported.with(assignments))
}

fn split_assignments<'a>(words: &'a [&'a str]) -> (&'a [&'a str], &'a [&'a str]) {
    words.split_at(words.iter().take_while(|word| word.contains('=')).count())
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn is_other_program(path: &str) -> bool {
    OTHER_PROGRAMS
        .split(' ')
        .any(|name| name == file_name(path))
}

fn control(words: &[&str]) -> Command {
    Command::Control(words.iter().map(|&word| word.into()).collect())
}

/// What follows `echo`. Only the variables set after the `|` reach the control program.
fn piped(words: &[&str], exported: &Environment) -> (Command, Environment) {
    let stages: Vec<&[&str]> = words.split(|word| *word == "|").collect();
    if let [command @ [_, ..], reader] = stages[..]
        && let (assignments, [program]) = split_assignments(reader)
        && file_name(program) == CONTROL_PROGRAM
    {
        return (control(command), exported.with(assignments));
    }
    let line = format!("echo {}", words.join(" "));
    (not_simulated(line.trim_end()), exported.clone())
}

fn control_program(options: &[&str]) -> Command {
    let starts = |option: &&str| matches!(*option, "-d" | "--daemon" | "-f");
    let readies = |option: &&str| matches!(*option, "-q" | "--ready-devices");
    let partitions = |option: &&str| matches!(*option, "-S" | "--static-partitioning");
    if options.iter().any(partitions) {
        return Command::Unsupported(
            Sentence::new("From CUDA 13.1, ")
                .code("-S")
                .text(" starts the daemon with static partitions, which do reserve SMs. Each client names its partition in ")
                .code(PARTITION_VARIABLE)
                .text(". This console doesn't simulate them, so no daemon has started. Leave out ")
                .code("-S")
                .text(" to try percentages."),
        );
    }
    match options
        .iter()
        .find(|option| !starts(option) && !readies(option))
    {
        Some(other) => Command::Unsupported(
            Sentence::new("This console doesn't simulate ")
                .code(format!("{CONTROL_PROGRAM} {other}"))
                .text(", so nothing has changed. Type control commands on a line of their own."),
        ),
        None if options.iter().any(starts) => Command::StartDaemon,
        None if options.is_empty() => Command::Unsupported(
            Sentence::new("Add ")
                .code("-d")
                .text(" to start the daemon. Control commands can be typed here directly."),
        ),
        None => Command::ReadyDevices,
    }
}

fn launch(program: &str, options: &[&str], in_background: bool) -> Command {
    let stands_in_for = (file_name(program) != SAMPLE_PROGRAM).then(|| program.to_owned());
    match context_requests(options) {
        Some(contexts) => Command::Launch(Launch {
            stands_in_for,
            contexts,
            in_background,
        }),
        None if stands_in_for.is_some() => not_simulated(program),
        None => usage(),
    }
}

fn not_simulated(line: &str) -> Command {
    Command::Unsupported(not_simulated_words(line))
}

pub(super) fn not_simulated_words(line: &str) -> Sentence {
    Sentence::new("This console doesn't simulate ")
        .code(line)
        .text(", so nothing has changed. It takes the commands of MPS, and ")
        .code("./a.out")
        .text(", which stands for any CUDA program.")
}

fn context_requests(options: &[&str]) -> Option<Vec<ContextRequest>> {
    let words: Vec<&str> = options.iter().flat_map(|word| word.split('=')).collect();
    if words.len() > 2 * MOST_CONTEXTS {
        return None;
    }
    let request = |pair: &[&str]| match *pair {
        ["--context-percent", value] => Some(ContextRequest::SetVariable(value.to_owned())),
        ["--context-sms", value] => {
            let sms = value.parse().ok().filter(|&sms| sms > 0)?;
            Some(ContextRequest::AskForSms(sms))
        }
        _ => None,
    };
    words.chunks(2).map(request).collect()
}

fn usage() -> Command {
    Command::Unsupported(
        Sentence::new(format!(
            "The sample program makes up to {MOST_CONTEXTS} further contexts, each by "
        ))
        .code("--context-percent 25")
        .text(" or ")
        .code("--context-sms 10")
        .text(". It takes nothing else."),
    )
}
