//! Tries a slide's answer out, a little at a time.

use super::Slide;
use crate::script::{Rehearsal, Subject};

pub struct AnswerCheck {
    slide: Slide,
    /// Only an answer that quotes figures needs the run.
    rehearsal: Option<Rehearsal>,
}

impl AnswerCheck {
    pub fn new(slide: &Slide) -> Self {
        Self {
            rehearsal: (slide.answer.contains('{')).then(|| Rehearsal::new(&slide.scenario)),
            slide: slide.clone(),
        }
    }

    /// Does about a millisecond's worth. Gives the verdict at the end.
    pub fn advance(&mut self) -> Option<Result<(), String>> {
        let run = (self.rehearsal.as_mut()).map_or(Some(Ok(None)), Rehearsal::advance)?;
        Some(run.and_then(|trace| {
            let (scenario, trace) = (&self.slide.scenario, trace.as_ref());
            self.slide.answer_for(Subject { scenario, trace }).map(drop)
        }))
    }
}
