//! A scenario on its way to being run.

use std::cell::Cell;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use blockwave_sim::{Scenario, ScenarioError, SimError, Simulation};

/// A shared scenario. Checking one builds its simulation, which is kept here for the run.
#[derive(Clone, Default)]
pub struct Prepared(Rc<Inner>);

#[derive(Default)]
struct Inner {
    scenario: Scenario,
    built: Cell<Option<Result<Box<Simulation>, SimError>>>,
}

impl Prepared {
    /// Fails if the scenario can't be used. A launch that CUDA would refuse can be: the refusal is
    /// its result.
    pub fn checked(scenario: Scenario) -> Result<Self, ScenarioError> {
        let prepared = Self::from(scenario);
        match prepared.simulation() {
            Err(SimError::Invalid(error)) => return Err(error),
            built => prepared.0.built.set(Some(built)),
        }
        Ok(prepared)
    }

    pub(crate) fn simulation(&self) -> Result<Box<Simulation>, SimError> {
        let built = self.0.built.take();
        built.unwrap_or_else(|| Simulation::new(self).map(Box::new))
    }
}

impl From<Scenario> for Prepared {
    fn from(scenario: Scenario) -> Self {
        let built = Cell::default();
        Self(Rc::new(Inner { scenario, built }))
    }
}

impl Deref for Prepared {
    type Target = Scenario;

    fn deref(&self) -> &Scenario {
        &self.0.scenario
    }
}

impl PartialEq for Prepared {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.scenario.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_simulation_that_a_check_built_is_the_one_that_runs() {
        let prepared = Prepared::checked(Scenario::default()).unwrap();
        let built = prepared.0.built.take().unwrap().unwrap();
        let address = &raw const *built;
        prepared.0.built.set(Some(Ok(built)));

        let first = prepared.clone().simulation().unwrap();
        assert_eq!(&raw const *first, address);
        let second = prepared.simulation().unwrap();
        assert_eq!(
            first.finish().unwrap().end_ps(),
            second.finish().unwrap().end_ps()
        );
    }
}
