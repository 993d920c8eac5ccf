//! As much of a shell as people use around MPS.

use blockwave_base::text::Sentence;

use super::{PER_CONTEXT_VARIABLE, PERCENT_VARIABLE};

const CONTROL_PROGRAM: &str = "nvidia-cuda-mps-control";
const MOST_CONTEXTS: usize = 8;

pub(super) enum Command {
    Nothing,
    /// Something that this shell lacks, with advice.
    Unsupported(Sentence),
    /// The shell's environment after `export` or `unset`.
    Export(Environment),
    StartDaemon(Environment),
    Control(Vec<String>),
    Launch(Launch),
    /// `kill PID`, or `wait` for every client.
    Stop(Option<u32>),
}

/// The variables that MPS reads.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Environment {
    pub percent: Option<String>,
    pub per_context: bool,
    /// A variable that nothing reads, but that looks meant for MPS.
    pub misspelt: Option<String>,
}

pub(super) struct Launch {
    pub environment: Environment,
    pub contexts: Vec<ContextRequest>,
    pub in_background: bool,
}

/// What the sample program does before it makes a further context.
pub(super) enum ContextRequest {
    SetVariable(String),
    AskForSms(u32),
}

pub(super) fn parse(line: &str, exported: &Environment) -> Command {
    let line = line.trim_start_matches(['$', '>', ' ', '\t', '\u{feff}']);
    let line = (line.split('#').next().unwrap_or_default())
        .replace(['"', '\'', '“', '”', '‘', '’'], "")
        .replace(['–', '−'], "-")
        .replace('|', " | ");
    let bare = line.trim_end().trim_end_matches(['&', ';']);
    let in_background = line.trim_end().ends_with('&');
    if bare.contains(['&', ';']) {
        return Command::Unsupported(Sentence::new("Give one command on each line."));
    }
    let is_filler = |word: &&str| matches!(*word, "sudo" | "-E" | "env" | "nohup");
    let words: Vec<&str> = bare.split_whitespace().filter(|w| !is_filler(w)).collect();
    let assigned = words.iter().take_while(|word| word.contains('=')).count();
    let (assignments, words) = words.split_at(assigned);
    let environment = exported.with(assignments);
    let control = |words: &[&str]| Command::Control(words.iter().map(|&w| w.into()).collect());
    match words {
        [] if assigned == 0 => Command::Nothing,
        [] => Command::Unsupported(
            Sentence::new("A variable set on a line of its own reaches no program. Put ")
                .code("export")
                .text(" before it, or a command after it."),
        ),
        ["export", assignments @ ..] => Command::Export(exported.with(assignments)),
        ["unset", names @ ..] => Command::Export(exported.without(names)),
        ["wait"] => Command::Stop(None),
        ["kill", .., pid] => Command::Stop(Some(pid.parse().unwrap_or(0))),
        ["echo", command @ .., "|", program] | [program, "<<<", command @ ..]
            if program.ends_with(CONTROL_PROGRAM) =>
        {
            control(command)
        }
        [program, "-d" | "-f"] if program.ends_with(CONTROL_PROGRAM) => {
            Command::StartDaemon(environment)
        }
        [program, ..] if program.ends_with(CONTROL_PROGRAM) => Command::Unsupported(
            Sentence::new("Add ")
                .code("-d")
                .text(" to start the daemon. Control commands can be typed here directly."),
        ),
        [program, options @ ..] if program.contains('/') || *program == "a.out" => {
            context_requests(options).map_or_else(usage, |contexts| {
                Command::Launch(Launch {
                    environment,
                    contexts,
                    in_background,
                })
            })
        }
        _ => control(words),
    }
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

impl Environment {
    fn with(&self, assignments: &[&str]) -> Self {
        let mut environment = self.clone();
        for (name, value) in assignments.iter().filter_map(|word| word.split_once('=')) {
            let upper = name.to_ascii_uppercase();
            match name {
                PERCENT_VARIABLE => environment.percent = Some(value.to_owned()),
                PER_CONTEXT_VARIABLE => environment.per_context = !matches!(value, "" | "0"),
                _ if upper.contains("PERCENT") || upper.contains("PARTITION") => {
                    environment.misspelt = Some(name.to_owned());
                }
                _ => {}
            }
        }
        environment
    }

    fn without(&self, names: &[&str]) -> Self {
        let stays = |name: &str| !names.contains(&name);
        Self {
            percent: self.percent.clone().filter(|_| stays(PERCENT_VARIABLE)),
            per_context: self.per_context && stays(PER_CONTEXT_VARIABLE),
            misspelt: self.misspelt.clone().filter(|name| stays(name)),
        }
    }
}
