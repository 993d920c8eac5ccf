//! The ready scenarios in `assets/scenarios`, by the question that each helps to answer.

use blockwave_sim::Scenario;

use crate::{FormatError, scenario_file};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    pub text: &'static str,
    /// In the order to watch them.
    pub examples: &'static [Example],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Example {
    /// Its file's name, less `.toml`.
    pub id: &'static str,
    pub toml: &'static str,
}

macro_rules! examples {
    ($($id:literal),* $(,)?) => {
        &[$(Example {
            id: $id,
            toml: include_str!(concat!("../../../assets/scenarios/", $id, ".toml")),
        }),*]
    };
}

pub const QUESTIONS: &[Question] = &[
    Question {
        text: "Does one slow block hold up the rest?",
        examples: examples![
            "slow-block-dynamic",
            "slow-block-batch",
            "slow-block-batch-per-tpc",
            "slow-block-9600-gt",
            "slow-block-9600-gt-per-tpc"
        ],
    },
    Question {
        text: "Can one block wait for another?",
        examples: examples![
            "wait-all-resident",
            "wait-one-slot-free",
            "wait-deadlock",
            "wait-8800-gtx-same-batch",
            "wait-8800-gtx-hang",
            "wait-8800-gtx-per-tpc",
            "wait-h100-hang"
        ],
    },
    Question {
        text: "Would my own scheduling do better?",
        examples: examples![
            "items-block-each",
            "items-stride",
            "items-atomic",
            "items-block-each-batch",
            "items-atomic-batch",
            "items-h100-atomic"
        ],
    },
    Question {
        text: "How do I get exactly 10 of 400 blocks on each of 40 SMs?",
        examples: examples![
            "shares-equal",
            "shares-hair",
            "shares-smid",
            "shares-uneven",
            "shares-uneven-smid"
        ],
    },
    Question {
        text: "Will my kernels overlap?",
        examples: examples![
            "streams-overlap",
            "streams-same",
            "streams-default",
            "streams-leftover",
            "streams-head-of-queue",
            "streams-priority",
            "streams-most-room",
            "streams-carve-out",
            "streams-kernel-limit",
            "streams-jetson-tx2"
        ],
    },
    Question {
        text: "Do two programs split the cores or take turns, and how many should I run?",
        examples: examples![
            "slices-two",
            "slices-h100",
            "slices-maxwell",
            "slices-kepler",
            "tasks-with-cpu-work",
            "tasks-gpu-bound",
            "tasks-bursts"
        ],
    },
    Question {
        text: "What does MPS (Multi-Process Service) change?",
        examples: examples![
            "mps-side-by-side",
            "mps-uncapped",
            "mps-halves",
            "mps-oversubscribed",
            "mps-reserves-nothing",
            "mps-nvidia-smi"
        ],
    },
    Question {
        text: "Can I reserve SMs, or keep blocks close together?",
        examples: examples![
            "partitions-green",
            "partitions-rounding",
            "partitions-bandwidth",
            "partitions-mig",
            "clusters-of-16"
        ],
    },
    Question {
        text: "Why do the copies take longer than the kernel?",
        examples: examples![
            "copies-at-once",
            "copies-one-stream",
            "copies-overlap",
            "copies-pageable",
            "copies-h100",
            "copies-event",
            "copies-launches",
            "copies-graph"
        ],
    },
];

pub fn all() -> impl Iterator<Item = &'static Example> {
    QUESTIONS.iter().flat_map(|question| question.examples)
}

pub fn find(id: &str) -> Option<&'static Example> {
    all().find(|example| example.id == id)
}

impl Example {
    /// It always has a title.
    pub fn scenario(&self) -> Result<Scenario, FormatError> {
        scenario_file::read(self.toml.as_bytes())
    }

    /// What to look for: the comment that opens its file.
    pub fn point(&self) -> String {
        let lines = self.toml.lines().map_while(|line| line.strip_prefix("# "));
        lines.collect::<Vec<_>>().join(" ")
    }
}
