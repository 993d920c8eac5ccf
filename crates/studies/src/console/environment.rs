//! The variables that MPS reads.

use super::{PER_CONTEXT_VARIABLE, PERCENT_VARIABLE};

pub(super) const PIPE_VARIABLE: &str = "CUDA_MPS_PIPE_DIRECTORY";
const DEFAULT_PIPE_DIRECTORY: &str = "/tmp/nvidia-mps";
pub(super) const PARTITION_VARIABLE: &str = "CUDA_MPS_SM_PARTITION";

/// Real variables that this console leaves out.
const NOT_SIMULATED: [&str; 5] = [
    "CUDA_DEVICE_MAX_CONNECTIONS",
    "CUDA_MPS_CLIENT_PRIORITY",
    "CUDA_MPS_PINNED_DEVICE_MEM_LIMIT",
    "CUDA_MPS_PROTOCOL_VERSION",
    "CUDA_VISIBLE_DEVICES",
];
/// It changes nothing that the console shows.
const LOG_VARIABLE: &str = "CUDA_MPS_LOG_DIRECTORY";

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Environment {
    pub percent: Option<String>,
    pub per_context: bool,
    pub has_partition: bool,
    pipe_directory: Option<String>,
    /// A real variable whose effect this console leaves out.
    pub not_simulated: Option<String>,
    /// A variable that MPS doesn't read, but that looks meant for it.
    pub misspelt: Option<String>,
}

impl Environment {
    /// Where a program looks for the daemon.
    pub fn pipe_directory(&self) -> &str {
        (self.pipe_directory.as_deref())
            .map_or(DEFAULT_PIPE_DIRECTORY, |path| path.trim_end_matches('/'))
    }

    pub fn with(&self, assignments: &[&str]) -> Self {
        let mut environment = self.clone();
        for (name, value) in assignments.iter().filter_map(|word| word.split_once('=')) {
            let upper = name.to_ascii_uppercase();
            match name {
                PERCENT_VARIABLE => environment.percent = Some(value.to_owned()),
                PER_CONTEXT_VARIABLE => environment.per_context = !matches!(value, "" | "0"),
                PARTITION_VARIABLE => environment.has_partition = true,
                PIPE_VARIABLE => environment.pipe_directory = Some(value.to_owned()),
                LOG_VARIABLE => {}
                _ if NOT_SIMULATED.contains(&name) => {
                    environment.not_simulated = Some(name.to_owned());
                }
                _ if ["MPS_", "PERCENT", "PARTITION"]
                    .iter()
                    .any(|part| upper.contains(part)) =>
                {
                    environment.misspelt = Some(name.to_owned());
                }
                _ => {}
            }
        }
        environment
    }

    pub fn without(&self, names: &[&str]) -> Self {
        let stays = |name: &str| !names.contains(&name);
        Self {
            percent: self.percent.clone().filter(|_| stays(PERCENT_VARIABLE)),
            per_context: self.per_context && stays(PER_CONTEXT_VARIABLE),
            has_partition: self.has_partition && stays(PARTITION_VARIABLE),
            pipe_directory: self.pipe_directory.clone().filter(|_| stays(PIPE_VARIABLE)),
            not_simulated: self.not_simulated.clone().filter(|name| stays(name)),
            misspelt: self.misspelt.clone().filter(|name| stays(name)),
        }
    }
}
