//! Reading a profiler's trace, which can be hundreds of megabytes.

use blockwave_formats::profiled::{Reader, Traced};

use super::job::Work;
use crate::Shared;

pub enum TraceOpening {
    Reading(Box<Reader>),
    Done(Result<Shared<Traced>, String>),
}

impl TraceOpening {
    pub fn new(bytes: Vec<u8>) -> Self {
        match Reader::new(bytes) {
            Ok(reader) => Self::Reading(Box::new(reader)),
            Err(error) => Self::Done(Err(error.to_string())),
        }
    }
}

impl Work for TraceOpening {
    const NAME: &'static str = "open a trace";

    fn step(&mut self) {
        let Self::Reading(mut reader) = std::mem::replace(self, Self::Done(Err(String::new())))
        else {
            return;
        };
        *self = match reader.step() {
            Ok(true) => Self::Reading(reader),
            end => Self::Done(
                end.and_then(|_| reader.finish())
                    .map(Shared::from)
                    .map_err(|it| it.to_string()),
            ),
        };
    }

    fn is_done(&self) -> bool {
        matches!(self, Self::Done(_))
    }

    fn progress(&self) -> f64 {
        match self {
            Self::Reading(reader) => reader.progress(),
            Self::Done(_) => 1.0,
        }
    }
}
