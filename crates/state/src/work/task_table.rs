//! A run for each number of copies of a task, after one of the task on its own.

use blockwave_sim::tasks::{self, TaskRow};
use blockwave_sim::{Ps, Scenario, SimError};

use super::job::Work;
use super::simulating::Simulating;

pub struct TaskTable {
    scenario: Scenario,
    most_tasks: usize,
    alone_ps: Option<Ps>,
    rows: Vec<TaskRow>,
    next: Simulating,
}

impl TaskTable {
    pub fn new(scenario: &Scenario, most_tasks: usize) -> Self {
        Self {
            scenario: scenario.clone(),
            most_tasks,
            alone_ps: None,
            rows: Vec::new(),
            next: Simulating::new(&tasks::alone(scenario).into()),
        }
    }

    /// Those that are known so far.
    pub fn rows(&self) -> &[TaskRow] {
        &self.rows
    }

    /// Why there are no more rows, if the table is cut short.
    pub fn error(&self) -> Option<&SimError> {
        match &self.next {
            Simulating::Failed(error) => Some(error),
            _ => None,
        }
    }
}

impl Work for TaskTable {
    const NAME: &'static str = "count tasks";

    fn step(&mut self) {
        self.next.step();
        let Simulating::Done(run) = &self.next else {
            return;
        };
        match self.alone_ps {
            Some(alone_ps) => self.rows.push(TaskRow::new(run, alone_ps)),
            None => self.alone_ps = Some(run.end_ps()),
        }
        if !self.is_done() {
            let copies = tasks::with_copies(&self.scenario, self.rows.len() as u32 + 1);
            self.next = Simulating::new(&copies.into());
        }
    }

    fn is_done(&self) -> bool {
        self.rows.len() >= self.most_tasks || self.error().is_some()
    }

    fn progress(&self) -> f64 {
        self.rows.len() as f64 / self.most_tasks as f64
    }
}
