//! The names of the control commands, and advice for a name that isn't one.

use blockwave_base::text::Sentence;
use blockwave_gpu::Grade;

use super::Reply;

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
const NOT_SIMULATED: [&str; 13] = [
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

pub(super) fn looks_like_a_command(name: &str) -> bool {
    NOT_SIMULATED.contains(&name) || closest(name).is_some()
}

/// Whether a command has just the arguments that it takes.
pub(super) fn is_complete(words: &[&str]) -> bool {
    let usage = words.first().and_then(|name| usage_of(name));
    usage.is_none_or(|usage| usage.split(' ').count() == words.len())
}

pub(super) fn not_understood(name: &str) -> Reply {
    if let Some(usage) = usage_of(name) {
        return Reply::of_shell(Sentence::new("Write it as ").code(usage).text("."));
    }
    if NOT_SIMULATED.contains(&name) {
        return Reply::of_shell(Sentence::new(
            "This is a real command, but this console doesn't simulate it.",
        ));
    }
    let why = match closest(name) {
        Some(usage) => Sentence::new("Did you mean ").code(usage).text("?"),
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
    Reply::new(Grade::Measured, why).printing(format!("Unknown command \"{name}\""))
}

fn name_of(usage: &str) -> &str {
    usage.split(' ').next().unwrap_or(usage)
}

fn usage_of(name: &str) -> Option<&'static str> {
    COMMANDS.into_iter().find(|usage| name_of(usage) == name)
}

/// The command that is at most a few slips away.
fn closest(name: &str) -> Option<&'static str> {
    let typed: String = name.to_lowercase().chars().take(64).collect();
    let (slips, usage) = (COMMANDS.into_iter())
        .map(|usage| (strsim::damerau_levenshtein(&typed, name_of(usage)), usage))
        .min()?;
    (slips <= typed.len() / 4).then_some(usage)
}
