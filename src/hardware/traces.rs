//! Profilers' traces: the one that ships with the page, and the last one that the user opened.

use std::cell::RefCell;

use blockwave_formats::profiled::Traced;
use blockwave_state::Shared;
use blockwave_state::work::TraceOpening;
use yew::prelude::*;

use super::trace_view::TraceView;
use crate::ui::Notice;
use crate::work::use_stoppable_job;

pub(super) const ID_PREFIX: &str = "trace:";
pub(super) const EXAMPLE_ID: &str = "pytorch-encoder";
pub(super) const EXAMPLE_TITLE: &str = "One training step in PyTorch";
const EXAMPLE: &[u8] = include_bytes!("../../assets/traces/encoder.pt.trace.json.gz");

thread_local! {
    /// It outlives the tab, for the way back from the playground. A trace is too large to keep through a reload.
    static OWN: RefCell<Option<Shared<Source>>> = RefCell::default();
}

pub(super) struct Source {
    pub name: String,
    /// Tells it from an earlier file of the same name.
    pub number: u32,
    /// Until the reading starts.
    bytes: RefCell<Option<Vec<u8>>>,
    traced: RefCell<Option<Shared<Traced>>>,
}

impl Source {
    fn new(name: String, number: u32, bytes: Vec<u8>) -> Shared<Self> {
        Self {
            name,
            number,
            bytes: Some(bytes).into(),
            traced: None.into(),
        }
        .into()
    }

    pub fn id(&self) -> String {
        format!("{ID_PREFIX}{}", self.name)
    }
}

pub(super) fn own() -> Option<Shared<Source>> {
    OWN.with_borrow(Clone::clone)
}

/// Gives its id.
pub(super) fn open(name: String, bytes: Vec<u8>) -> String {
    let source = Source::new(name, own().map_or(1, |it| it.number + 1), bytes);
    OWN.set(Some(source.clone()));
    source.id()
}

pub(super) fn example() -> Shared<Source> {
    Source::new(EXAMPLE_TITLE.to_owned(), 0, EXAMPLE.to_vec())
}

#[derive(Properties, PartialEq)]
pub(super) struct TraceProps {
    pub source: Shared<Source>,
    pub notice: Html,
}

#[component]
pub(super) fn Trace(TraceProps { source, notice }: &TraceProps) -> Html {
    let (job, under_way) = use_stoppable_job("Reading the trace", source.clone(), |source, _| {
        source.bytes.take().map(TraceOpening::new)
    });
    let problem = match job.as_ref().map(|job| job.work()).as_deref() {
        Some(TraceOpening::Done(Ok(traced))) => {
            source.traced.replace(Some(traced.clone()));
            None
        }
        Some(TraceOpening::Done(Err(cause))) => {
            Some(format!("{} can't be opened. {cause}", source.name))
        }
        Some(TraceOpening::Reading(_)) => None,
        None => Some(format!(
            "{} was not read to its end. Open the file again.",
            source.name
        )),
    };
    match source.traced.borrow().clone() {
        Some(traced) => {
            html!(<TraceView {traced} title={source.name.clone()} notice={notice.clone()} />)
        }
        None => {
            html!(<div class="stage">{notice.clone()}{under_way} if let Some(problem) = problem { <Notice>{problem}</Notice> }</div>)
        }
    }
}
