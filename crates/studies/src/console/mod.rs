//! A model of the MPS control daemon, its server and its clients, driven by the real commands.
//!
//! A limit is copied down a chain, each time at the moment when the next link starts: daemon,
//! server, client, context. Most surprises come from changing a link after it was copied.

mod client;
mod control;
mod environment;
mod shell;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::BTreeMap;

pub use self::client::{Client, Context, LimitKind};
use blockwave_base::ScenarioError;
use blockwave_base::text::{Sentence, decimal};
use blockwave_gpu::{Gpu, GpuSpec, Grade, Sharing};
use blockwave_scenario::{Kernel, Process, Scenario};

use self::environment::{Environment, PIPE_VARIABLE};
use self::shell::Command;

pub const PERCENT_VARIABLE: &str = "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE";
pub const PER_CONTEXT_VARIABLE: &str = "CUDA_MPS_ENABLE_PER_CTX_DEVICE_MULTIPROCESSOR_PARTITIONING";

const FIRST_PID: u32 = 1001;

#[derive(Clone, Debug, PartialEq)]
pub struct Console {
    spec: GpuSpec,
    gpu: Gpu,
    exported: Environment,
    /// By pipe directory.
    daemons: BTreeMap<String, Daemon>,
    /// That of the line being run, and between lines the shell's own.
    pipe_directory: String,
    clients: Vec<Client>,
    next_pid: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Daemon {
    /// What the next server will copy.
    pub default_percent: f64,
    pub server: Option<Server>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Server {
    pub pid: u32,
    /// The most that its next client can have.
    pub percent: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    /// What a real terminal would show.
    pub lines: Vec<String>,
    pub explanation: Sentence,
    /// What the behaviour rests on. `None` for the shell's own commands, and for what isn't simulated.
    pub grade: Option<Grade>,
    /// Whether a client started, so that [`Console::scenario`] has changed.
    pub launched: bool,
}

impl Console {
    /// A machine on which no daemon runs yet.
    pub fn new(spec: &GpuSpec) -> Result<Self, ScenarioError> {
        Ok(Self {
            spec: spec.clone(),
            gpu: Gpu::from_spec(spec)?,
            exported: Environment::default(),
            daemons: BTreeMap::new(),
            pipe_directory: Environment::default().pipe_directory().to_owned(),
            clients: Vec::new(),
            next_pid: FIRST_PID,
        })
    }

    /// Takes one line: a shell command, or a command for `nvidia-cuda-mps-control`.
    pub fn run(&mut self, line: &str) -> Reply {
        let (command, environment) = shell::parse(line, &self.exported);
        self.pipe_directory = environment.pipe_directory().to_owned();
        let reply = match command {
            Command::Nothing => Reply::of_shell(Sentence::default()),
            Command::Unsupported(advice) => Reply::of_shell(advice),
            Command::Export => {
                self.exported = environment;
                Reply::of_shell(Sentence::new(
                    "Programs started from now on see the change. Those already running, the \
                     daemon included, keep the environment that they started with.",
                ))
            }
            Command::StartDaemon => self.start_daemon(&environment),
            Command::ReadyDevices => self.ready_devices(),
            Command::UnknownWord(word) => self.unknown_word(&word),
            Command::Control(words) => self.control(&words),
            Command::Launch(launch) => self.launch(&launch, &environment),
            Command::Stop(pid) => self.stop_clients(pid),
        };
        self.pipe_directory = self.exported.pipe_directory().to_owned();
        reply
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The one that the shell's pipe directory leads to.
    pub fn daemon(&self) -> Option<&Daemon> {
        self.daemons.get(&self.pipe_directory)
    }

    /// The last client launched, after those that were still running then.
    pub fn clients(&self) -> &[Client] {
        &self.clients
    }

    /// The run in which the last of [`Self::clients`], and the others of its server, launch
    /// `kernel` from each context that they made. `None` before the first client.
    pub fn scenario(&self, kernel: &Kernel) -> Option<Scenario> {
        let server_pid = self.clients.last()?.server_pid;
        let processes: Vec<Process> = (self.clients.iter())
            .filter(|client| client.server_pid == server_pid)
            .flat_map(Client::processes)
            .collect();
        let kernels = processes.iter().map(|process| Kernel {
            process: process.name.clone(),
            name: process.name.clone(),
            ..kernel.clone()
        });
        Some(Scenario {
            gpu: self.spec.clone(),
            sharing: server_pid.map(|_| Sharing::Mps),
            kernels: kernels.collect(),
            processes,
            ..Scenario::default()
        })
    }

    fn new_pid(&mut self) -> u32 {
        self.next_pid += 1;
        self.next_pid - 1
    }

    fn daemon_mut(&mut self) -> Option<&mut Daemon> {
        self.daemons.get_mut(&self.pipe_directory)
    }

    fn set_daemon(&mut self, daemon: Daemon) {
        self.daemons.insert(self.pipe_directory.clone(), daemon);
    }

    /// For a line that found no daemon, although one runs.
    fn missed_daemon(&self) -> Option<Sentence> {
        let words = Sentence::new("A daemon is running in the pipe directory ")
            .code(self.daemons.keys().next()?)
            .text(", but this program looked in ")
            .code(&self.pipe_directory)
            .text(". Give both the same ")
            .code(PIPE_VARIABLE);
        Some(words.text("."))
    }

    fn server(&self) -> Option<&Server> {
        self.daemon()?.server.as_ref()
    }

    /// The running server, started first if need be. `None` without a daemon.
    fn ensure_server(&mut self) -> Option<Server> {
        if self.daemon()?.server.is_none() {
            let pid = self.new_pid();
            let daemon = self.daemon_mut()?;
            let percent = daemon.default_percent;
            daemon.server = Some(Server { pid, percent });
        }
        self.server().cloned()
    }
}

impl Reply {
    fn new(grade: Grade, explanation: Sentence) -> Self {
        Self {
            grade: Some(grade),
            ..Self::of_shell(explanation)
        }
    }

    fn of_shell(explanation: Sentence) -> Self {
        Self {
            lines: Vec::new(),
            explanation,
            grade: None,
            launched: false,
        }
    }

    /// Lowers the grade to `grade`, if it is better.
    fn at_best(mut self, grade: Grade) -> Self {
        if self.grade.is_some_and(|own| own != Grade::Assumed) && grade != Grade::Measured {
            self.grade = Some(grade);
        }
        self
    }

    /// Says which variables were set to no effect.
    fn noting_variables(mut self, environment: &Environment) -> Self {
        if let Some(name) = &environment.misspelt {
            let why = self.explanation.text(" This console knows no ").code(name);
            self.explanation = why.text(": check its spelling.");
        }
        if let Some(name) = &environment.not_simulated {
            let why = self
                .explanation
                .text(" This console doesn't simulate ")
                .code(name);
            self.explanation = why.text(", which can change what happens.");
            return self.at_best(Grade::Assumed);
        }
        self
    }

    fn printing(mut self, line: impl Into<String>) -> Self {
        self.lines.push(line.into());
        self
    }
}

/// Reads a percentage as the driver does: as far as it is a number, and only above 0 up to 100.
fn valid_percent(text: &str) -> Option<f64> {
    const LONGEST_NUMBER: usize = 32;
    let number = (1..=text.len().min(LONGEST_NUMBER))
        .rev()
        .find_map(|length| text.get(..length)?.parse::<f64>().ok())?;
    (number > 0.0 && number <= 100.0).then_some(number)
}

fn in_words(percent: f64) -> String {
    format!("{}%", decimal(percent, 3))
}
