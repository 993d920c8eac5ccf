//! What actions do to the place, the history and the scratch.

use blockwave_formats::examples;
use blockwave_sim::Scenario;
use blockwave_sim::sweep::{Axis, Knob};
use blockwave_state::place::{Show, Tab};
use blockwave_state::{Action, Bench, Command, Desk, Phase, Prepared};

use crate::browser::{Browser, on_sms};

fn press(browser: &mut Browser, commands: &[Command]) {
    for &command in commands {
        browser.act(Action::Press { command, slides: 3 });
    }
}

#[test]
fn back_undoes_a_whole_drag() {
    let mut browser = Browser::at("#sms=4");
    browser.edit([5, 6].map(on_sms));
    assert_eq!(browser.address(), "#v=1&sms=6&blocks=72&threads=256&us=100");
    browser.back();
    assert_eq!(browser.state.place().scenario, Some(on_sms(4)));
}

#[test]
fn an_edit_that_changes_nothing_is_no_step() {
    let mut browser = Browser::at("#sms=4");
    browser.edit([on_sms(4)]);
    assert_eq!(browser.history, ["#sms=4"]);
}

#[test]
fn an_edit_that_is_taken_back_leaves_no_step() {
    let mut browser = Browser::at("#sms=4");
    browser.edit([on_sms(5)]);
    let before = (browser.history.clone(), browser.state.place().clone());
    browser.edit([1, 15, 5].map(on_sms));
    assert_eq!((browser.history, browser.state.place().clone()), before);
}

#[test]
fn typing_on_after_a_refusal_is_still_one_step() {
    let mut browser = Browser::at("#sms=72");
    browser.edit([7, 72, 4, 40, 400].map(on_sms));
    assert_eq!(browser.history.len(), 2);
    assert_eq!(browser.state.place().scenario, Some(on_sms(400)));
}

#[test]
fn an_example_keeps_its_title_through_a_refused_edit() {
    let mut browser = Browser::at("");
    browser.act(Action::OpenExample(examples::find("mps-halves").unwrap()));
    let example = browser.state.place().scenario.clone().unwrap();
    browser.edit([on_sms(3), example.clone()]);
    assert_eq!(browser.state.place().scenario, Some(example));
}

#[test]
fn outside_the_playground_tab_an_edit_is_a_trial() {
    for fragment in [
        "#embed=1",
        "#present=run",
        "#tab=lessons&lesson=waves",
        "#tab=exercises&kind=waves&problem=1&watch=1",
    ] {
        let mut browser = Browser::at(fragment);
        browser.edit([on_sms(3)]);
        assert_eq!(browser.state.scratch().bench.trial, Some(on_sms(3)));
        assert_eq!(browser.history, [fragment]);
        browser.act(Action::EndTrial);
        assert_eq!(browser.state.scratch().bench.trial, None);
    }
}

#[test]
fn the_sweep_and_the_kernel_outlast_edits_but_not_the_tab() {
    let mut browser = Browser::at("");
    browser.act(Action::SweepAxis(Axis::Knob(Knob::Tasks)));
    browser.act(Action::ChooseKernel(1));
    browser.edit([on_sms(3)]);
    let bench = &browser.state.scratch().bench;
    assert_eq!(
        (bench.swept_axis, bench.kernel),
        (Axis::Knob(Knob::Tasks), 1)
    );
    browser.follow("#tab=hardware");
    assert_eq!(browser.state.scratch().bench, Bench::default());
}

#[test]
fn a_bad_link_leaves_the_last_place_and_dismissing_it_mends_the_address() {
    let mut browser = Browser::at("#tab=hardware");
    browser.follow("#gpu=h100-sxn");
    assert!(browser.state.problem().unwrap().contains("h100-sxm"));
    browser.act(Action::DismissProblem);
    assert_eq!(browser.state.problem(), None);
    assert_eq!(browser.history, ["#tab=hardware", "#v=1&tab=hardware"]);
}

#[test]
fn an_example_loses_its_title_at_the_first_edit() {
    let example = examples::find("mps-halves").unwrap();
    let mut browser = Browser::at("");
    browser.act(Action::OpenExample(example));
    let mut edited = Scenario::clone(browser.state.place().scenario.as_ref().unwrap());
    assert!(edited.title.is_some());
    edited.seed = Some(7);
    for (title, kept) in [
        (edited.title.clone(), None),
        (Some("Mine".into()), Some("Mine")),
    ] {
        edited.title = title;
        browser.edit([edited.clone().into()]);
        let scenario = browser.state.place().scenario.as_ref().unwrap();
        assert_eq!(scenario.title.as_deref(), kept);
    }
}

#[test]
fn a_pin_outlasts_an_opened_file_but_not_a_fresh_start() {
    let mut browser = Browser::at("");
    browser.act(Action::TogglePin);
    browser.act(Action::OpenScenario(on_sms(3)));
    assert_eq!(browser.state.place().pinned, Some(Prepared::default()));
    let (scenario, pinned) = (on_sms(4), None);
    browser.act(Action::OpenRuns { scenario, pinned });
    assert_eq!(browser.state.place().pinned, None);
}

#[test]
fn the_console_opens_once() {
    let mut browser = Browser::at("#panel=mps");
    assert!(browser.state.place().wants_console);
    browser.act(Action::ConsoleOpened);
    assert_eq!(browser.history, ["#v=1"]);
}

#[test]
fn a_trial_lasts_for_a_step() {
    let mut browser = Browser::at("#tab=lessons&lesson=waves");
    browser.act(Action::Try(on_sms(3)));
    browser.act(Action::GoToStep(1));
    assert_eq!(browser.address(), "#v=1&lesson=waves&step=2&tab=lessons");
    assert_eq!(browser.state.scratch().bench.trial, None);
}

#[test]
fn the_exercises_tab_comes_back_to_its_problem_only_from_elsewhere() {
    let mut browser = Browser::at("#tab=exercises&kind=waves&problem=7&watch=1");
    browser.follow("#v=1");
    browser.follow("#tab=exercises");
    assert_eq!(browser.address(), "#v=1&kind=waves&problem=7&tab=exercises");
    assert_eq!(browser.history.len(), 3);
    browser.follow("#tab=exercises");
    assert_eq!(browser.address(), "#tab=exercises");
}

#[test]
fn a_clicker_walks_the_slides_in_one_step_of_history() {
    let mut browser = Browser::at("");
    browser.act(Action::Present(Show::Ready(0)));
    press(&mut browser, &[Command::Next; 3]);
    assert_eq!(browser.history, ["", "#v=1&present=lecture-1&slide=2"]);
    press(&mut browser, &[Command::Back]);
    assert_eq!(browser.address(), "#v=1&present=lecture-1&slide=1");
    assert_eq!(browser.state.scratch().desk.phase, Phase::Results);
    browser.act(Action::Visit(Tab::default()));
    assert_eq!(browser.state.scratch().desk, Desk::default());
}

#[test]
fn a_key_that_ends_a_blank_screen_gives_nothing_away() {
    let mut browser = Browser::at("#present=lecture-1");
    press(&mut browser, &[Command::Blank, Command::Next]);
    assert_eq!(browser.state.scratch().desk, Desk::default());
}

#[test]
fn a_trial_lasts_for_a_slide_even_if_the_link_names_one_past_the_last() {
    let mut browser = Browser::at("#present=lecture-1&slide=99");
    browser.edit([on_sms(3)]);
    press(&mut browser, &[Command::Knobs, Command::Next]);
    assert_eq!(browser.address(), "#v=1&present=lecture-1&slide=3");
    assert_eq!(browser.state.scratch().bench.trial, Some(on_sms(3)));

    browser.follow("#present=lecture-1&slide=1");
    let scratch = browser.state.scratch();
    assert_eq!(scratch.bench.trial, None);
    assert_eq!(
        (scratch.desk.phase, scratch.desk.has_knobs),
        (Phase::Question, true)
    );
}
