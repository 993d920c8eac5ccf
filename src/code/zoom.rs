//! How far the user has gone in: program, launch, block. It outlives the tab, for the way back from the playground.

use std::cell::RefCell;
use std::ops::Deref;

use blockwave_runtime::{Launch, Outcome, Party, Report, Site};
use blockwave_sim::scenario::Dim;
use blockwave_state::work::Executed;
use blockwave_state::{Action, Shared};
use yew::prelude::*;

use crate::route::{Route, use_route};

thread_local! {
    static HELD: RefCell<Held> = RefCell::default();
}

/// The views of a launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Face {
    #[default]
    Blocks,
    Time,
    Data,
    Timeline,
    Compare,
    Sweep,
}

/// Where a block opens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Start,
    /// A position in the report's findings, and one of that finding's parties.
    Mistake(usize, usize),
    /// The last write to a cell of the array with this object.
    Cell(u32, u64),
}

#[derive(Clone, Default, PartialEq)]
pub struct Held {
    /// The draft's `opening`, and the run that `block` belongs to.
    opening: u32,
    executed: Option<Shared<Executed>>,
    chosen: Option<usize>,
    pub face: Face,
    pub block: Option<(u64, Aim)>,
}

/// A run that launched something, and the place in it.
#[derive(Clone, PartialEq)]
pub struct Zoom {
    held: Held,
    pub executed: Shared<Executed>,
    /// A position in the report's launches.
    pub launch: usize,
    route: Route,
    redraw: Callback<()>,
}

#[hook]
pub fn use_zoom(opening: u32, executed: Option<Shared<Executed>>) -> Option<Zoom> {
    let (route, redraw) = (use_route(), use_force_update());
    let redraw = use_callback((), move |(), ()| redraw.force_update());
    let held = HELD.with_borrow_mut(|held| {
        if held.opening != opening {
            *held = Held {
                opening,
                ..Held::default()
            };
        }
        if held.executed != executed {
            (held.executed, held.block) = (executed, None);
        }
        Held {
            block: held.block.filter(|_| route.place.is_in_block),
            ..held.clone()
        }
    });
    let executed = held.executed.clone()?;
    let report = executed.result.as_ref().ok()?;
    let last = report.launches.len().checked_sub(1)?;
    let first = if report.outcome == Outcome::Deadlock {
        last
    } else {
        0
    };
    Some(Zoom {
        launch: held.chosen.filter(|&it| it <= last).unwrap_or(first),
        held,
        executed,
        route,
        redraw,
    })
}

impl Zoom {
    pub fn report(&self) -> &Report {
        (self.executed.result.as_ref()).expect("a zoom is only made for a report")
    }

    pub fn current(&self) -> &Launch {
        &self.report().launches[self.launch]
    }

    /// The file and the number of a line.
    pub fn line(&self, site: Site) -> (&str, u32) {
        (
            self.report()
                .files
                .get(site.file as usize)
                .map_or("", String::as_str),
            site.line,
        )
    }

    fn change(&self, is_in_block: bool, change: impl FnOnce(&mut Held)) {
        HELD.with_borrow_mut(change);
        self.route.act(Action::ShowBlock(is_in_block));
        self.redraw.emit(());
    }

    pub fn choose(&self, launch: usize) {
        self.change(false, |held| {
            (held.chosen, held.block) = (Some(launch), None)
        });
    }

    pub fn open(&self, block: u64, aim: Aim) {
        self.change(true, |held| held.block = Some((block, aim)));
    }

    pub fn open_party(&self, party: &Party, aim: Aim) {
        let watch = party.watch;
        self.change(true, |held| {
            (held.chosen, held.block) = (Some(watch.launch), Some((watch.block, aim)))
        });
    }

    /// Goes up to the launch, and shows this view of it.
    pub fn shows<E: 'static>(&self, face: Face) -> Callback<E> {
        let zoom = self.clone();
        Callback::from(move |_| zoom.change(false, |held| held.face = face))
    }

    pub fn opens<E: 'static>(&self, block: u64, aim: Aim) -> Callback<E> {
        let zoom = self.clone();
        Callback::from(move |_| zoom.open(block, aim))
    }
}

impl Deref for Zoom {
    type Target = Held;

    fn deref(&self) -> &Held {
        &self.held
    }
}

/// Such as `add<<<40, 256>>>`.
pub fn call(launch: &Launch) -> String {
    let shape = |dim: Dim| {
        let axes: Vec<String> = dim.axes().iter().map(u64::to_string).collect();
        match &axes[..] {
            [x] => x.clone(),
            _ => format!("({})", axes.join(", ")),
        }
    };
    format!(
        "{}<<<{}, {}>>>",
        launch.name,
        shape(launch.blocks),
        shape(launch.threads)
    )
}
