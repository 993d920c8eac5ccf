//! The daemon's start, and the commands of `nvidia-cuda-mps-control`.

use blockwave_base::text::{Sentence, plural};
use blockwave_gpu::Grade::{Assumed, Measured, Reported};

use super::shell::Environment;
use super::{Console, Daemon, PERCENT_VARIABLE, Reply, Server, in_words, valid_percent};

const NO_DAEMON: &str = "Cannot find MPS control daemon process";
const RANGE_RULE: &str = "A percentage must be above 0 and at most 100. Anything else is ignored \
                          without an error, and the reply is the value that still holds.";

/// Each command with its arguments.
const COMMANDS: [&str; 9] = [
    "get_default_active_thread_percentage",
    "set_default_active_thread_percentage PERCENT",
    "get_active_thread_percentage SERVER_PID",
    "set_active_thread_percentage SERVER_PID PERCENT",
    "get_server_list",
    "get_client_list SERVER_PID",
    "start_server -uid UID",
    "shutdown_server SERVER_PID",
    "quit",
];

/// Real commands that have no bearing on which SMs a client may use, or that need newer drivers.
const NOT_MODELLED: [&str; 13] = [
    "device_query",
    "get_default_client_priority",
    "get_default_device_pinned_mem_limit",
    "get_device_client_list",
    "get_device_pinned_mem_limit",
    "get_server_status",
    "lspart",
    "ps",
    "set_default_client_priority",
    "set_default_device_pinned_mem_limit",
    "set_device_pinned_mem_limit",
    "sm_partition",
    "terminate_client",
];

impl Console {
    pub(super) fn start_daemon(&mut self, environment: &Environment) -> Reply {
        if !self.gpu.has_mps() {
            let capability = self.gpu.capability;
            let why = format!(
                "MPS needs compute capability 3.5 and this GPU has {capability}, so its processes \
                 can only take turns."
            );
            return Reply::new(Reported, Sentence::new(why));
        }
        if self.daemon.is_some() {
            let why = Sentence::new("The first daemon keeps its settings. End it with ");
            return Reply::new(Reported, why.code("quit").text("."))
                .printing("An instance of this daemon is already running");
        }
        let inherited = environment.percent.as_deref().and_then(valid_percent);
        let default_percent = inherited.unwrap_or(100.0);
        self.daemon = Some(Daemon {
            default_percent,
            server: None,
        });
        let mut why = Sentence::new("The daemon is running, with a default of ")
            .strong(in_words(default_percent));
        if inherited.is_some() {
            why = why.text(" taken from ").code(PERCENT_VARIABLE);
        }
        let why = why.text(". There is no server yet: the first client will start one.");
        Reply::new(Measured, why)
    }

    pub(super) fn control(&mut self, words: &[String]) -> Reply {
        let Some(daemon) = self.daemon.clone() else {
            let why = Sentence::new("Control commands go to the daemon. Start it with ");
            return Reply::new(Measured, why.code("nvidia-cuda-mps-control -d").text("."))
                .printing(NO_DAEMON);
        };
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        match words[..] {
            ["get_default_active_thread_percentage", ..] => get_default(&daemon),
            ["set_default_active_thread_percentage", percent, ..] => {
                self.set_default(daemon, percent)
            }
            ["get_server_list", ..] => list_servers(&daemon),
            ["get_active_thread_percentage", pid, ..] => self.with_server(pid, |_, server| {
                let why = Sentence::new("The next client of this server gets at most ");
                let why = why.strong(in_words(server.percent)).text(".");
                Reply::new(Measured, why).printing(printed(server.percent))
            }),
            ["set_active_thread_percentage", pid, percent, ..] => {
                self.with_server(pid, |console, server| console.set_server(server, percent))
            }
            ["get_client_list", pid, ..] => self.with_server(pid, Self::list_clients),
            ["start_server", "-uid", _, ..] => self.start_server(),
            ["shutdown_server", pid, ..] => self.with_server(pid, |console, _| {
                let default = in_words(daemon.default_percent);
                let why = (console.end_server()).text(
                    "The server is gone. The next client starts a new one, at the default of ",
                );
                Reply::new(Measured, why.strong(default).text("."))
            }),
            ["quit", ..] => {
                let why = self.end_server();
                self.daemon = None;
                let why =
                    why.text("The daemon and its server are gone, with all of their settings.");
                Reply::new(Reported, why)
            }
            _ => not_understood(words.first().unwrap_or(&"")),
        }
    }

    fn set_default(&mut self, mut daemon: Daemon, written: &str) -> Reply {
        let why = match (valid_percent(written), &daemon.server) {
            (None, _) => Sentence::new(RANGE_RULE),
            (Some(percent), Some(server)) if server.percent != percent => {
                Sentence::new(format!("The default is now {}, but ", in_words(percent)))
                    .strong(format!("server {} is already running", server.pid))
                    .text(format!(
                        " and keeps its {}. Clients won't see the change until the next server. \
                         To change this one, use ",
                        in_words(server.percent)
                    ))
                    .code(format!(
                        "set_active_thread_percentage {} {percent}",
                        server.pid
                    ))
                    .text(".")
            }
            (Some(percent), _) => Sentence::new("The next server to start will copy this ")
                .strong(in_words(percent))
                .text("."),
        };
        daemon.default_percent = valid_percent(written).unwrap_or(daemon.default_percent);
        let reply = Reply::new(Measured, why).printing(printed(daemon.default_percent));
        self.daemon = Some(daemon);
        self.doubted_without_percentages(reply)
    }

    fn set_server(&mut self, server: Server, written: &str) -> Reply {
        let Some(percent) = valid_percent(written) else {
            return Reply::new(Assumed, Sentence::new(RANGE_RULE))
                .printing(printed(server.percent));
        };
        if let Some(daemon) = &mut self.daemon {
            daemon.server = Some(Server { percent, ..server });
        }
        let why = Sentence::new("Clients that start from now on get at most ")
            .strong(in_words(percent))
            .text(". Running clients keep the limit that they started with.");
        self.doubted_without_percentages(Reply::new(Measured, why).printing(printed(percent)))
    }

    fn doubted_without_percentages(&self, reply: Reply) -> Reply {
        if self.gpu.has_mps_percent() {
            return reply;
        }
        Reply {
            explanation: Sentence::new(self.gpu.mps_working(100.0)),
            grade: Some(Assumed),
            ..reply
        }
    }

    fn start_server(&mut self) -> Reply {
        let why = match (self.server().is_some(), self.ensure_server()) {
            (false, Some(Server { pid, percent })) => Sentence::new(format!(
                "Server {pid} started without waiting for a client, and copied the default of "
            ))
            .strong(in_words(percent))
            .text("."),
            _ => Sentence::new("A server is running already, and only one runs at a time."),
        };
        Reply::new(Reported, why)
    }

    fn list_clients(&mut self, server: Server) -> Reply {
        let why = Sentence::new("Only running clients are listed. End a launch with ")
            .code("&")
            .text(" to keep it running.");
        let connected = (self.clients.iter())
            .filter(|client| client.is_running && client.server_pid == Some(server.pid));
        connected.fold(Reply::new(Reported, why), |reply, client| {
            reply.printing(client.pid.to_string())
        })
    }

    /// Gives the opening of an explanation, if clients had to be waited for.
    fn end_server(&mut self) -> Sentence {
        let mut waited_for = 0u32;
        for client in self.clients.iter_mut().filter(|c| c.server_pid.is_some()) {
            waited_for += u32::from(std::mem::take(&mut client.is_running));
        }
        if let Some(daemon) = &mut self.daemon {
            daemon.server = None;
        }
        match waited_for {
            0 => Sentence::default(),
            count => Sentence::new(format!(
                "The server first waited for {} to finish. ",
                plural(count, "running client")
            )),
        }
    }

    fn with_server(&mut self, pid: &str, act: impl FnOnce(&mut Self, Server) -> Reply) -> Reply {
        let why = match self.server().cloned() {
            Some(server) if pid.parse() == Ok(server.pid) => return act(self, server),
            Some(server) => format!("The running server's process id is {}.", server.pid),
            None => "No server is running. The first client starts one.".to_owned(),
        };
        Reply::new(Measured, Sentence::new(why)).printing(format!("Server {pid} not found"))
    }
}

fn get_default(daemon: &Daemon) -> Reply {
    let mut why = Sentence::new("This is what the next server will copy.");
    if let Some(Server { pid, percent }) = daemon.server
        && percent != daemon.default_percent
    {
        why = why
            .text(format!(
                " It is not what clients get now: server {pid} holds "
            ))
            .strong(in_words(percent))
            .text(".");
    }
    Reply::new(Measured, why).printing(printed(daemon.default_percent))
}

fn list_servers(daemon: &Daemon) -> Reply {
    let reply = |why| Reply::new(Measured, Sentence::new(why));
    match &daemon.server {
        None => reply("The list is empty: a server starts only when a client needs one."),
        Some(server) => reply("This is the server's process id. A server outlives its clients.")
            .printing(server.pid.to_string()),
    }
}

fn not_understood(name: &str) -> Reply {
    let name_of = |usage: &'static str| usage.split(' ').next().unwrap_or(usage);
    if let Some(usage) = COMMANDS.into_iter().find(|usage| name_of(usage) == name) {
        return Reply::of_shell(Sentence::new("Write it as ").code(usage).text("."));
    }
    if NOT_MODELLED.contains(&name) {
        return Reply::of_shell(Sentence::new(
            "This is a real command, but this console doesn't model it.",
        ));
    }
    let typed: String = name.to_lowercase().chars().take(64).collect();
    let closest = (COMMANDS.into_iter())
        .map(|usage| (strsim::damerau_levenshtein(&typed, name_of(usage)), usage))
        .min()
        .filter(|(slips, _)| *slips <= typed.len() / 4);
    let why = match closest {
        Some((_, usage)) => Sentence::new("Did you mean ").code(usage).text("?"),
        None => {
            let opening = Sentence::new("The daemon has no such command. This console takes ");
            let listed = (COMMANDS.into_iter())
                .fold(opening, |sentence, usage| sentence.code(usage).text(", "));
            listed
                .text("and ")
                .code("./a.out")
                .text(" to run a client.")
        }
    };
    Reply::new(Measured, why).printing(format!("Unknown command \"{name}\""))
}

fn printed(percent: f64) -> String {
    format!("{percent:.1}")
}
