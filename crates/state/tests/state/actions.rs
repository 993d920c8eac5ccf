//! What actions do to the place, the history and the scratch.

use blockwave_formats::examples;
use blockwave_sim::Scenario;
use blockwave_sim::sweep::Knob;
use blockwave_state::place::{Show, Tab};
use blockwave_state::{Action, Bench, Command, Desk, Phase, Prepared, Step};

use crate::browser::{Browser, on_sms};

fn press(browser: &mut Browser, commands: &[Command]) {
    for &command in commands {
        browser.act(Action::Press { command, slides: 3 });
    }
}

#[test]
fn back_undoes_a_whole_drag() {
    let mut browser = Browser::at("#sms=4");
    browser.act(Action::Edit(on_sms(5), Step::New));
    browser.act(Action::Edit(on_sms(6), Step::Replace));
    assert_eq!(browser.address(), "#v=1&sms=6&blocks=72&threads=256&us=100");
    browser.back();
    assert_eq!(browser.state.place().scenario, Some(on_sms(4)));
}

#[test]
fn an_edit_that_changes_nothing_is_no_step() {
    let mut browser = Browser::at("#sms=4");
    browser.act(Action::Edit(on_sms(4), Step::New));
    assert_eq!(browser.history, ["#sms=4"]);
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
        browser.act(Action::Edit(on_sms(3), Step::New));
        assert_eq!(browser.state.scratch().bench.trial, Some(on_sms(3)));
        assert_eq!(browser.history, [fragment]);
        browser.act(Action::EndTrial);
        assert_eq!(browser.state.scratch().bench.trial, None);
    }
}

#[test]
fn the_sweep_and_the_kernel_outlast_edits_but_not_the_tab() {
    let mut browser = Browser::at("");
    browser.act(Action::SweepKnob(Knob::Tasks));
    browser.act(Action::ChooseKernel(1));
    browser.act(Action::Edit(on_sms(3), Step::New));
    let bench = &browser.state.scratch().bench;
    assert_eq!((bench.swept_knob, bench.kernel), (Knob::Tasks, 1));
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
    for (title, kept) in [
        (edited.title.clone(), None),
        (Some("Mine".into()), Some("Mine")),
    ] {
        edited.title = title;
        browser.act(Action::Edit(edited.clone().into(), Step::New));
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
fn a_trial_lasts_for_a_step_and_a_prediction_for_a_lesson() {
    let mut browser = Browser::at("#tab=lessons&lesson=waves");
    browser.act(Action::Try(on_sms(3)));
    browser.act(Action::Predict { step: 0, choice: 2 });
    assert_eq!(browser.state.scratch().bench.trial, None);
    browser.act(Action::Try(on_sms(3)));
    browser.act(Action::GoToStep(1));
    assert_eq!(browser.address(), "#v=1&lesson=waves&step=2&tab=lessons");
    assert_eq!(browser.state.scratch().bench.trial, None);
    browser.back();
    assert_eq!(browser.state.scratch().predictions, [(0, 2)].into());
    browser.follow("#tab=lessons&lesson=streams");
    assert!(browser.state.scratch().predictions.is_empty());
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
    browser.act(Action::Edit(on_sms(3), Step::New));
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
