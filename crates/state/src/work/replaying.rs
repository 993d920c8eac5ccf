//! A program run again as far as one launch, with one block watched.

use blockwave_replay::Replay;
use blockwave_runtime::{Execution, Setup, Watch};

use super::executing::Executed;
use super::job::Work;
use crate::shared::Shared;

pub struct Replaying {
    execution: Option<Box<Execution>>,
    launch: usize,
    replay: Option<Shared<Replay>>,
}

impl Replaying {
    /// `None` for a program that never started.
    pub fn new(executed: &Executed, watch: Watch) -> Option<Self> {
        let (program, setup) = executed.started.clone()?;
        let setup = Setup {
            watch: Some(watch),
            ..setup
        };
        Some(Self {
            execution: Some(Box::new(Execution::new(program, setup).ok()?)),
            launch: watch.launch,
            replay: None,
        })
    }

    pub fn replay(&self) -> Option<&Shared<Replay>> {
        self.replay.as_ref()
    }
}

impl Work for Replaying {
    const NAME: &'static str = "replay";
    const FIRST_SLICE_MS: f64 = 80.0;

    fn step(&mut self) {
        if let Some(mut ended) = self.execution.take_if(|execution| execution.step()) {
            self.replay = ended.take_replay().map(Shared::from);
        }
    }

    fn is_done(&self) -> bool {
        self.execution.is_none()
    }

    fn progress(&self) -> f64 {
        let progress = self
            .execution
            .as_ref()
            .map(|it| it.progress())
            .unwrap_or_default();
        let launches = progress.launches as f64 + progress.kernel.map_or(0.0, |it| it.1);
        (launches / (self.launch + 1) as f64).min(1.0)
    }
}
