//! A model of the MPS control daemon, its server and its clients, driven by the real commands.
//!
//! A limit is copied down a chain, each time at the moment when the next link starts: daemon,
//! server, client, context. Most surprises come from changing a link after it was copied.

mod client;
mod control;
mod shell;
#[cfg(test)]
mod tests;

pub use self::client::{Client, Context, LimitKind};
use blockwave_base::ScenarioError;
use blockwave_base::text::{Sentence, decimal};
use blockwave_gpu::{Gpu, GpuSpec, Grade, Sharing};
use blockwave_scenario::{Kernel, Process, Scenario};

use self::shell::{Command, Environment};

pub const PERCENT_VARIABLE: &str = "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE";
pub const PER_CONTEXT_VARIABLE: &str = "CUDA_MPS_ENABLE_PER_CTX_DEVICE_MULTIPROCESSOR_PARTITIONING";

const FIRST_PID: u32 = 1001;

#[derive(Clone, Debug, PartialEq)]
pub struct Console {
    spec: GpuSpec,
    gpu: Gpu,
    exported: Environment,
    daemon: Option<Daemon>,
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
    /// What the behaviour rests on. `None` for the shell's own commands.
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
            daemon: None,
            clients: Vec::new(),
            next_pid: FIRST_PID,
        })
    }

    /// Takes one line: a shell command, or a command for `nvidia-cuda-mps-control`.
    pub fn run(&mut self, line: &str) -> Reply {
        match shell::parse(line, &self.exported) {
            Command::Nothing => Reply::of_shell(Sentence::default()),
            Command::Unsupported(advice) => Reply::of_shell(advice),
            Command::Export(environment) => {
                self.exported = environment;
                Reply::of_shell(Sentence::new(
                    "Programs started from now on see the change. Those already running, the \
                     daemon included, keep the environment that they started with.",
                ))
            }
            Command::StartDaemon(environment) => self.start_daemon(&environment),
            Command::Control(words) => self.control(&words),
            Command::Launch(launch) => self.launch(&launch),
            Command::Stop(pid) => self.stop_clients(pid),
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn daemon(&self) -> Option<&Daemon> {
        self.daemon.as_ref()
    }

    /// The last client launched, after those that were still running then.
    pub fn clients(&self) -> &[Client] {
        &self.clients
    }

    /// The run in which each of [`Self::clients`] launches `kernel`, from each context that it
    /// made. `None` before the first client.
    pub fn scenario(&self, kernel: &Kernel) -> Option<Scenario> {
        let uses_mps = self.clients.last()?.server_pid.is_some();
        let processes: Vec<Process> = (self.clients.iter())
            .filter(|client| client.server_pid.is_some() == uses_mps)
            .flat_map(Client::processes)
            .collect();
        let kernels = processes.iter().map(|process| Kernel {
            process: process.name.clone(),
            name: process.name.clone(),
            ..kernel.clone()
        });
        Some(Scenario {
            gpu: self.spec.clone(),
            sharing: uses_mps.then_some(Sharing::Mps),
            kernels: kernels.collect(),
            processes,
            ..Scenario::default()
        })
    }

    fn new_pid(&mut self) -> u32 {
        self.next_pid += 1;
        self.next_pid - 1
    }

    fn server(&self) -> Option<&Server> {
        self.daemon.as_ref()?.server.as_ref()
    }

    /// The running server, started first if need be. `None` without a daemon.
    fn ensure_server(&mut self) -> Option<Server> {
        if self.daemon.as_ref()?.server.is_none() {
            let pid = self.new_pid();
            let daemon = self.daemon.as_mut()?;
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
