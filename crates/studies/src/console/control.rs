//! The daemon's start, and the commands of `nvidia-cuda-mps-control`.

use blockwave_base::text::{Sentence, plural};
use blockwave_gpu::Grade::{self, Assumed, Measured, Reported};

use super::environment::Environment;
use super::{
    Console, Daemon, PERCENT_VARIABLE, Reply, Server, in_words, shell, valid_percent, vocabulary,
};

const NO_DAEMON: &str = "Cannot find MPS control daemon process";
const RANGE_RULE: &str = "A percentage must be above 0 and at most 100. Anything else is ignored \
                          without an error, and the reply is the value that still holds.";

impl Console {
    pub(super) fn start_daemon(&mut self, environment: &Environment) -> Reply {
        if let Some(lack) = self.gpu.why_no_mps() {
            let why = format!("{lack}, so its processes can only take turns.");
            return Reply::new(Reported, Sentence::new(why));
        }
        if self.daemon().is_some() {
            let why = Sentence::new("The first daemon keeps its settings. End it with ");
            return Reply::new(Measured, why.code("quit").text("."))
                .printing("An instance of this daemon is already running");
        }
        let inherited = environment.percent.as_deref().and_then(valid_percent);
        let default_percent = inherited.unwrap_or(100.0);
        self.set_daemon(Daemon {
            default_percent,
            server: None,
        });
        let mut why = Sentence::new("The daemon is running, with a default of ")
            .strong(in_words(default_percent));
        if inherited.is_some() {
            why = why.text(" taken from ").code(PERCENT_VARIABLE);
        }
        let why = why.text(". There is no server yet: the first client will start one.");
        Reply::new(Measured, why).noting_variables(environment)
    }

    /// NVIDIA's manual gives `-q` as a way to quit, but that holds only for a newer protocol.
    pub(super) fn ready_devices(&self) -> Reply {
        if self.daemon().is_none() {
            return self.no_daemon();
        }
        let why = Sentence::new("The daemon is still running. With CUDA 13.0, ")
            .code("-q")
            .text(" only tells a new daemon to look at the GPUs. It means “quit” only in version 3 of MPS, which newer drivers offer. To end this daemon, use ")
            .code("quit")
            .text(".");
        Reply::new(Measured, why)
    }

    pub(super) fn control(&mut self, words: &[String]) -> Reply {
        let Some(daemon) = self.daemon().cloned() else {
            return self.no_daemon();
        };
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let reply = self.obey(daemon, &words);
        match vocabulary::is_complete(&words) {
            true => reply,
            false => reply.at_best(Assumed),
        }
    }

    /// Shows what the daemon would say, with no grade, since a shell would say something else.
    pub(super) fn unknown_word(&self, word: &str) -> Reply {
        if self.daemon().is_none() {
            return Reply::of_shell(shell::not_simulated_words(word));
        }
        let reply = vocabulary::not_understood(word);
        Reply {
            explanation: (reply.explanation).text(" It doesn't simulate any other program."),
            grade: None,
            ..reply
        }
    }

    fn no_daemon(&self) -> Reply {
        let why = self.missed_daemon().unwrap_or_else(|| {
            Sentence::new("Control commands go to the daemon. Start it with ")
                .code("nvidia-cuda-mps-control -d")
                .text(".")
        });
        Reply::new(Measured, why).printing(NO_DAEMON)
    }

    fn obey(&mut self, daemon: Daemon, words: &[&str]) -> Reply {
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
                let (grade, opening) = console.end_server();
                let why = opening.text(
                    "The server is gone. The next client starts a new one, at the default of ",
                );
                Reply::new(grade, why.strong(default).text("."))
            }),
            ["quit", ..] => {
                let (grade, why) = self.end_server();
                self.daemons.remove(&self.pipe_directory);
                let why =
                    why.text("The daemon and its server are gone, with all of their settings.");
                Reply::new(grade, why)
            }
            _ => vocabulary::not_understood(words.first().unwrap_or(&"")),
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
        self.set_daemon(daemon);
        self.doubted_without_percentages(reply)
    }

    fn set_server(&mut self, server: Server, written: &str) -> Reply {
        let Some(percent) = valid_percent(written) else {
            return Reply::new(Measured, Sentence::new(RANGE_RULE))
                .printing(printed(server.percent));
        };
        if let Some(daemon) = self.daemon_mut() {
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

    /// Gives a grade, and the opening of an explanation if clients had to be waited for.
    fn end_server(&mut self) -> (Grade, Sentence) {
        let Some(pid) = self.server().map(|server| server.pid) else {
            return (Measured, Sentence::default());
        };
        let mut waited_for = 0u32;
        for client in self
            .clients
            .iter_mut()
            .filter(|c| c.server_pid == Some(pid))
        {
            waited_for += u32::from(std::mem::take(&mut client.is_running));
        }
        if let Some(daemon) = self.daemon_mut() {
            daemon.server = None;
        }
        match waited_for {
            0 => (Measured, Sentence::default()),
            count => {
                let clients = plural(count, "running client");
                let opening = format!("The server first waited for {clients} to finish. ");
                (Reported, Sentence::new(opening))
            }
        }
    }

    fn with_server(&mut self, pid: &str, act: impl FnOnce(&mut Self, Server) -> Reply) -> Reply {
        let why = match self.server().cloned() {
            Some(server) if pid.parse() == Ok(server.pid) => return act(self, server),
            Some(server) => format!("The running server's process id is {}.", server.pid),
            None => "No server is running. The first client starts one.".to_owned(),
        };
        let grade = pid.parse::<u32>().map_or(Assumed, |_| Measured);
        Reply::new(grade, Sentence::new(why)).printing(format!("Server {pid} not found"))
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

fn printed(percent: f64) -> String {
    format!("{percent:.1}")
}
