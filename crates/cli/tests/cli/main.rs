//! Runs the built tool as a script would.

mod exec;
mod exercises;
mod hardware_page;
mod import;
mod mps;
mod occupancy;
mod run;
mod sweep;
mod trace;
mod validate;

use std::io::Write;
use std::process::{Command, Stdio};

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

/// `arguments` are split at spaces.
fn blockwave(arguments: &str, input: &str) -> Outcome {
    let mut child = Command::new(env!("CARGO_BIN_EXE_blockwave"))
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("the tool starts");
    if let Some(mut stdin) = child.stdin.take() {
        // A command that is refused exits without reading.
        let _ = stdin.write_all(input.as_bytes());
    }
    let output = child.wait_with_output().expect("the tool ends");
    Outcome {
        status: output.status.code(),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

impl Outcome {
    #[track_caller]
    fn json(&self, status: i32) -> serde_json::Value {
        assert_eq!(self.status, Some(status), "{}", self.stderr);
        serde_json::from_str(&self.stdout).expect("the output is JSON")
    }

    /// Checks for a result whose output holds each of `wanted`.
    #[track_caller]
    fn says(&self, wanted: &[&str]) {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        for text in wanted {
            assert!(
                self.stdout.contains(text),
                "no {text:?} in\n{}",
                self.stdout
            );
        }
    }

    #[track_caller]
    fn is_refused_with(&self, wanted: &str) {
        assert_eq!((self.status, &*self.stdout), (Some(2), ""));
        assert!(
            self.stderr.contains(wanted),
            "no {wanted:?} in\n{}",
            self.stderr
        );
    }
}
