//! A lesson's named runs, simulated once when it opens.

use std::collections::BTreeMap;

use blockwave_sim::console::Console;
use blockwave_sim::{Scenario, Trace};

use super::file::ConsoleFile;
use crate::script::{Fault, Rehearsed, Scope, Subject, at};

/// Names the student's own run.
pub(super) const NOW: &str = "now";

const MOST_RUNS: usize = 40;

#[derive(Debug)]
pub(super) struct Runs(Vec<NamedRun>);

#[derive(Debug)]
pub(super) struct NamedRun {
    name: String,
    pub scenario: Scenario,
    trace: Option<Trace>,
    pub session: Option<Session>,
}

/// Lines typed at the MPS console.
#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    /// The GPU, and the kernel that each client launches.
    pub program: Scenario,
    pub lines: Vec<String>,
}

impl Runs {
    /// None has a trace until [`Self::record`] gives it one.
    pub fn list(
        scenarios: BTreeMap<String, Scenario>,
        consoles: BTreeMap<String, ConsoleFile>,
    ) -> Result<Self, Fault> {
        if scenarios.len() + consoles.len() > MOST_RUNS {
            return Err(at("runs")(format!(
                "A lesson has at most {MOST_RUNS} runs."
            )));
        }
        let mut runs = Self(Vec::new());
        for (name, scenario) in scenarios {
            (runs.add(&name, scenario, None)).map_err(at(format!("runs.{name}")))?;
        }
        for (name, console) in consoles {
            (runs.add_console(&name, console)).map_err(at(format!("consoles.{name}")))?;
        }
        Ok(runs)
    }

    pub fn scenarios(&self) -> impl ExactSizeIterator<Item = &Scenario> {
        self.0.iter().map(|run| &run.scenario)
    }

    pub fn record(&mut self, index: usize, result: Rehearsed) -> Result<(), Fault> {
        let run = &mut self.0[index];
        let table = run.session.as_ref().map_or("runs", |_| "consoles");
        run.trace = result.map_err(at(format!("{table}.{}", run.name)))?;
        Ok(())
    }

    pub fn named(&self, name: &str) -> Result<&NamedRun, String> {
        self.0.iter().find(|run| run.name == name).ok_or_else(|| {
            let names: Vec<&str> = self.0.iter().map(|run| run.name.as_str()).collect();
            format!(
                "There is no run called \"{name}\". The choices are: {}.",
                names.join(", ")
            )
        })
    }

    pub fn subject(&self, name: &str) -> Result<Subject<'_>, String> {
        self.named(name).map(NamedRun::subject)
    }

    pub fn scope(&self, own: &str) -> Result<Scope<'_>, String> {
        let named = self.0.iter().map(|run| (run.name.as_str(), run.subject()));
        Ok(Scope {
            own: self.subject(own)?,
            named: named.collect(),
        })
    }

    fn add_console(&mut self, name: &str, file: ConsoleFile) -> Result<(), String> {
        let program = self.named(&file.run)?.scenario.clone();
        let mut console = Console::new(&program.gpu).map_err(|error| error.to_string())?;
        file.lines.iter().for_each(|line| drop(console.run(line)));
        let scenario = (program.kernels.first())
            .and_then(|kernel| console.scenario(kernel))
            .ok_or("No line starts a program. Add one such as \"./a.out\".")?;
        let lines = file.lines;
        self.add(name, scenario, Some(Session { program, lines }))
    }

    fn add(
        &mut self,
        name: &str,
        scenario: Scenario,
        session: Option<Session>,
    ) -> Result<(), String> {
        let is_word = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_word || name == NOW || self.named(name).is_ok() {
            return Err(format!(
                "A run needs a name of its own, other than \"{NOW}\": a letter, then letters, digits or _."
            ));
        }
        self.0.push(NamedRun {
            name: name.to_owned(),
            trace: None,
            scenario,
            session,
        });
        Ok(())
    }
}

impl NamedRun {
    fn subject(&self) -> Subject<'_> {
        Subject {
            scenario: &self.scenario,
            trace: self.trace.as_ref(),
        }
    }
}
