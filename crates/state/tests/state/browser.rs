//! A state with a history, as a browser would keep it.

use blockwave_sim::Scenario;
use blockwave_state::{Action, Prepared, State, Step};

#[derive(Default)]
pub struct Browser {
    pub state: State,
    /// The last is the address.
    pub history: Vec<String>,
}

impl Browser {
    pub fn at(fragment: &str) -> Self {
        let mut browser = Self::default();
        browser.follow(fragment);
        browser
    }

    pub fn follow(&mut self, fragment: &str) {
        self.history.push(fragment.to_owned());
        self.act(Action::Arrive(fragment.to_owned()));
    }

    pub fn back(&mut self) {
        self.history.pop();
        self.act(Action::Arrive(self.address().to_owned()));
    }

    pub fn act(&mut self, action: Action) {
        let Some(step) = self.state.apply(action) else {
            return;
        };
        if step != Step::New {
            self.history.pop();
        }
        if step != Step::Retract {
            self.history.push(self.state.place().fragment());
        }
    }

    /// One edit, which passes through each of these scenarios.
    pub fn edit(&mut self, steps: impl IntoIterator<Item = Prepared>) {
        let trial = self.state.scratch().bench.trial.clone();
        let from = (trial.or(self.state.place().scenario.clone())).unwrap_or_default();
        for to in steps {
            let from = from.clone();
            self.act(Action::Edit { from, to });
        }
    }

    pub fn address(&self) -> &str {
        self.history.last().map_or("", String::as_str)
    }
}

/// The opening run, on another number of SMs.
pub fn on_sms(sm_count: u32) -> Prepared {
    let mut scenario = Scenario::default();
    scenario.gpu.sm_count = Some(sm_count);
    scenario.into()
}
