//! Everything that can change the state.

use std::rc::Rc;

use blockwave_formats::examples::Example;
use blockwave_formats::project::Project;
use blockwave_sim::sweep::{Axis, Metric};

use crate::desk::Command;
use crate::place::{Show, Tab, TeacherStep};
use crate::prepared::Prepared;

/// Whether Back should return to the address that is being left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    New,
    Replace,
    /// The step just made has come to nothing, so Back should pass over it.
    Retract,
}

/// An action that belongs to another tab or frame than the present one changes nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// The browser has gone to this fragment: by a link, by Back, or by a typed address.
    Arrive(String),
    /// Closes the message about a link that can't be opened.
    DismissProblem,
    /// Keeps the playground's runs for the way back.
    Visit(Tab),

    /// The Playground tab keeps an edit in the address. Anywhere else it is a trial. Each key or
    /// drag of one edit starts `from` the same scenario, and together they are one step of history.
    /// Going `to` that scenario again takes the edit back.
    Edit {
        from: Prepared,
        to: Prepared,
    },
    /// Says what the edit just made has replaced, where comparing the scenarios wouldn't tell.
    NoteEdit(String),
    /// Runs a scenario, and leaves the address alone.
    Try(Prepared),
    EndTrial,
    ChooseKernel(usize),
    SweepAxis(Axis),
    PlotMetric(Metric),

    /// Starts the playground afresh.
    OpenRuns {
        scenario: Prepared,
        pinned: Option<Prepared>,
    },
    /// Goes to the playground, and keeps the pinned run.
    OpenScenario(Prepared),
    /// The same, with the MPS console open.
    OpenConsole(Prepared),
    /// The console has opened, so a reload should not open it again.
    ConsoleOpened,
    OpenExample(&'static Example),
    CloseExample,
    TogglePin,

    /// Writes the program on show into the address, with no new step of history.
    NoteProject(Option<Rc<Project>>),
    /// Goes into a block of a launch, or back up.
    ShowBlock(bool),

    /// Holds a teacher's whole file, packed.
    OpenOwnLesson(String),
    GoToStep(usize),

    /// Writes down which problem is on show, where the link left that open.
    NameProblem {
        kind: &'static str,
        number: u32,
    },
    Teach(TeacherStep),

    ShowRecording(String),

    Present(Show),
    /// A press of the clicker, in a sequence of so many slides.
    Press {
        command: Command,
        slides: usize,
    },
}
