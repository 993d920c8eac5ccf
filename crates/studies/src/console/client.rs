//! The sample program, `./a.out`, and the limits that it and its contexts get.

use blockwave_base::text::{Sentence, plural};
use blockwave_gpu::{Gpu, GpuSpec, Grade};
use blockwave_scenario::Process;

use super::environment::{Environment, PARTITION_VARIABLE};
use super::shell::{ContextRequest, Launch};
use super::{
    Console, PER_CONTEXT_VARIABLE, PERCENT_VARIABLE, Reply, Server, in_words, valid_percent,
};

/// Keeps programs that run without MPS within what a scenario may hold.
const MOST_RUNNING: usize = 64;
/// The preset on which clients were recorded.
const RECORDED_GPU: &str = "h100-sxm";

#[derive(Clone, Debug, PartialEq)]
pub struct Client {
    pub pid: u32,
    /// `None` if no daemon ran when it started.
    pub server_pid: Option<u32>,
    pub is_running: bool,
    /// The uniform limit, fixed when it started.
    pub limit: Context,
    /// Those that it made after its first.
    pub contexts: Vec<Context>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Context {
    pub kind: LimitKind,
    pub percent: f64,
    pub sm_count: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitKind {
    Uniform,
    PerContext,
    Programmatic,
}

impl Console {
    pub(super) fn launch(&mut self, launch: &Launch, environment: &Environment) -> Reply {
        if let Some(refusal) = self.refusal_of_another_client() {
            return refusal;
        }
        let had_server = self.server().is_some();
        let server = self.ensure_server();
        let (limit, why) = match &server {
            Some(server) => {
                let opening = self.server_story(server, had_server);
                uniform_limit(&self.gpu, server, environment, opening)
            }
            None => unlimited(&self.gpu, environment, self.missed_daemon()),
        };
        let mut client = Client {
            pid: self.new_pid(),
            server_pid: server.map(|server| server.pid),
            is_running: launch.in_background,
            limit,
            contexts: Vec::new(),
        };
        let mut reply = Reply::new(self.grade_of(&limit), why)
            .printing(format!("multiProcessorCount: {}", limit.sm_count))
            .noting_variables(environment);
        if environment.has_partition {
            reply.explanation = (reply.explanation.text(" ").code(PARTITION_VARIABLE)).text(
                " chooses a static partition, which does reserve SMs. That needs CUDA 13.1 and a \
                 daemon started with ",
            ).code("-S").text(", so it does nothing here.");
        }
        if let Some(program) = &launch.stands_in_for {
            let why = reply
                .explanation
                .text(" This console doesn't simulate ")
                .code(program);
            reply.explanation = why.text(", so its sample program ran instead.");
            reply = reply.at_best(Grade::Assumed);
        }
        for request in &launch.contexts {
            reply = client.make_context(&self.gpu, request, environment.per_context, reply);
            reply = reply.at_best(Grade::Reported);
        }
        self.clients.retain(|client| client.is_running);
        self.clients.push(client);
        reply.launched = true;
        reply
    }

    /// Ends the client `pid`, or every client.
    pub(super) fn stop_clients(&mut self, pid: Option<u32>) -> Reply {
        let mut stopped = 0u32;
        for client in &mut self.clients {
            if pid.is_none_or(|pid| pid == client.pid) {
                stopped += u32::from(std::mem::take(&mut client.is_running));
            }
        }
        Reply::of_shell(Sentence::new(match (stopped, self.server()) {
            (0, _) if pid.is_some() => "No running client has that process id.".to_owned(),
            (0, _) => "No client is running.".to_owned(),
            (_, None) => format!("{} ended.", plural(stopped, "client")),
            (_, Some(_)) => format!("{} ended. The server stays.", plural(stopped, "client")),
        }))
    }

    /// What the SM count that a client prints rests on.
    fn grade_of(&self, limit: &Context) -> Grade {
        let share = limit.percent * f64::from(self.gpu.sm_count) / 100.0;
        if self.is_recorded_gpu() {
            Grade::Measured
        } else if share < f64::from(limit.sm_count) - 1e-6 {
            // The fewest SMs that a client gets.
            Grade::Assumed
        } else {
            Grade::Reported
        }
    }

    fn is_recorded_gpu(&self) -> bool {
        let recorded = GpuSpec {
            preset: Some(RECORDED_GPU.to_owned()),
            ..GpuSpec::default()
        };
        Gpu::from_spec(&recorded).is_ok_and(|gpu| gpu == self.gpu)
    }

    fn refusal_of_another_client(&self) -> Option<Reply> {
        let running = self.clients.iter().filter(|client| client.is_running);
        let server_pid = self.server().map(|server| server.pid);
        let connected = running
            .clone()
            .filter(|client| client.server_pid == server_pid);
        if server_pid.is_some() && connected.count() >= self.gpu.mps_client_limit() as usize {
            let grade = match self.is_recorded_gpu() {
                true => Grade::Measured,
                false => Grade::Assumed,
            };
            let why = format!("{}, so this one can't start.", self.gpu.mps_client_rule());
            let reply = Reply::new(grade, Sentence::new(why));
            return Some(reply.printing("cudaErrorDevicesUnavailable"));
        }
        (running.count() >= MOST_RUNNING).then(|| {
            let why = format!("This console keeps at most {MOST_RUNNING} programs running. Use ");
            Reply::of_shell(Sentence::new(why).code("wait").text(" first."))
        })
    }

    fn server_story(&self, server: &Server, had_server: bool) -> Sentence {
        let (pid, held) = (server.pid, in_words(server.percent));
        let default = self.daemon().map_or(100.0, |daemon| daemon.default_percent);
        if !had_server {
            Sentence::new(format!(
                "This client made the daemon start server {pid}, which copied the default of {held}. "
            ))
        } else if default == server.percent {
            Sentence::new(format!(
                "This client joined server {pid}, which holds {held}. "
            ))
        } else {
            Sentence::new("This client joined ")
                .strong(format!("server {pid}, which holds {held}"))
                .text(format!(
                    ". The default of {} is only for the next server. ",
                    in_words(default)
                ))
        }
    }
}

fn unlimited(
    gpu: &Gpu,
    environment: &Environment,
    missed_daemon: Option<Sentence>,
) -> (Context, Sentence) {
    let opening = match missed_daemon {
        Some(missed) => missed.text(" The program runs without MPS and sees "),
        None => Sentence::new("No daemon is running, so the program runs without MPS and sees "),
    };
    let mut why = opening.strong(plural(gpu.sm_count, "SM")).text(".");
    if environment.percent.is_some() {
        why = (why.text(" ").code(PERCENT_VARIABLE)).text(" does nothing without the daemon.");
    }
    (Context::new(gpu, LimitKind::Uniform, 100.0), why)
}

fn uniform_limit(
    gpu: &Gpu,
    server: &Server,
    environment: &Environment,
    opening: Sentence,
) -> (Context, Sentence) {
    let asked = environment.percent.as_deref().map(valid_percent);
    let percent = asked
        .flatten()
        .map_or(server.percent, |own| own.min(server.percent));
    let about_variable = match asked {
        None => String::new(),
        Some(None) => "Its own variable is not above 0 and at most 100, so it is ignored. ".into(),
        Some(Some(own)) if own > server.percent => format!(
            "Its own variable asks for {}, but can only lower the limit. ",
            in_words(own)
        ),
        Some(Some(own)) => format!(
            "Its own variable says {}, and the lower of the two counts. ",
            in_words(own)
        ),
    };
    let why = opening.text(about_variable).text(gpu.mps_working(percent));
    (Context::new(gpu, LimitKind::Uniform, percent), why)
}

impl Client {
    /// One for each context that launches work: those that it asked for, or else its first.
    pub(super) fn processes(&self) -> Vec<Process> {
        let process = |name, context: &Context| Process {
            name: Some(name),
            mps_percent: self.server_pid.map(|_| context.percent),
            ..Process::default()
        };
        match self.contexts[..] {
            [] => vec![process(format!("client {}", self.pid), &self.limit)],
            _ => (self.contexts.iter().zip(1..))
                .map(|(context, n)| process(format!("client {} context {n}", self.pid), context))
                .collect(),
        }
    }

    fn make_context(
        &mut self,
        gpu: &Gpu,
        request: &ContextRequest,
        rereads_variable: bool,
        mut reply: Reply,
    ) -> Reply {
        let number = reply.lines.len();
        let why = reply
            .explanation
            .text(" ")
            .strong(format!("Context {number}"));
        let can_be_limited = self.server_pid.is_some() && gpu.has_mps_percent();
        let (context, why) = match *request {
            ContextRequest::AskForSms(_) if !can_be_limited => {
                let why = why.text(" fails: asking for SMs needs MPS and compute capability 7.0.");
                reply.explanation = why;
                return reply.printing(format!(
                    "context {number}: CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY"
                ));
            }
            ContextRequest::AskForSms(sms) => {
                if sms > self.limit.sm_count {
                    reply.grade = Some(Grade::Assumed);
                }
                self.programmatic_limit(gpu, sms, why)
            }
            ContextRequest::SetVariable(_) if !can_be_limited => {
                (self.limit, why.text(" has no limit either."))
            }
            ContextRequest::SetVariable(_) if !rereads_variable => {
                let why =
                    why.text(" keeps the uniform limit: the variable is read again only with ");
                let why = why.code(format!("{PER_CONTEXT_VARIABLE}=1")).text(".");
                (self.limit, why)
            }
            ContextRequest::SetVariable(ref written) => self.per_context_limit(gpu, written, why),
        };
        self.contexts.push(context);
        reply.explanation = why;
        reply.printing(format!(
            "context {number}: {}",
            plural(context.sm_count, "SM")
        ))
    }

    fn per_context_limit(&self, gpu: &Gpu, written: &str, why: Sentence) -> (Context, Sentence) {
        let why = why.text(" reads the variable again (a per-context limit)");
        match valid_percent(written).filter(|&percent| percent <= self.limit.percent) {
            Some(percent) => (
                Context::new(gpu, LimitKind::PerContext, percent),
                why.text(format!(": {}", gpu.mps_working(percent))),
            ),
            None => (
                self.limit,
                why.text(", but that can only lower the client's limit, which stays."),
            ),
        }
    }

    fn programmatic_limit(&self, gpu: &Gpu, asked: u32, why: Sentence) -> (Context, Sentence) {
        let rounded = asked.min(gpu.sm_count).next_multiple_of(gpu.sms_per_tpc);
        let percent = 100.0 * f64::from(rounded.min(self.limit.sm_count)) / f64::from(gpu.sm_count);
        let context = Context::new(gpu, LimitKind::Programmatic, percent);
        let outcome = match context.sm_count {
            sms if sms > asked => format!("A count is rounded up, unlike a percentage: {sms}."),
            sms if sms < asked => format!("The client's own limit of {sms} still holds."),
            _ => "It gets exactly that number.".to_owned(),
        };
        let asked = plural(asked, "SM");
        let why = why.text(format!(
            " asks for {asked} through execution affinity (a programmatic limit). {outcome}"
        ));
        (context, why)
    }
}

impl Context {
    fn new(gpu: &Gpu, kind: LimitKind, percent: f64) -> Self {
        Self {
            kind,
            percent,
            sm_count: gpu.mps_sm_count(percent),
        }
    }
}

impl LimitKind {
    pub fn label(self) -> &'static str {
        match self {
            Self::Uniform => "uniform",
            Self::PerContext => "per-context",
            Self::Programmatic => "programmatic",
        }
    }
}
