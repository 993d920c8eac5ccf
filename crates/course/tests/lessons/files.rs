//! Lesson files as teachers write them, and how a student's run is judged.

use blockwave_course::lesson::{Activity, Lesson, Verdict};
use blockwave_course::script::Subject;
use blockwave_course::sequence::Sequence;
use blockwave_sim::{Scenario, simulate};

const FIRST_VERSION: &str = include_str!("fixtures/lesson-v1.toml");

fn edited(from: &str, to: &str) -> Result<Lesson, String> {
    assert!(FIRST_VERSION.contains(from), "{from}");
    Lesson::open(FIRST_VERSION.replace(from, to).as_bytes()).map_err(|error| error.to_string())
}

fn right_choice(lesson: &Lesson) -> String {
    let Activity::Predict(prediction) = &lesson.steps[0].activity else {
        panic!("the first step is a prediction");
    };
    let right = prediction.choices.iter().find(|choice| choice.is_right);
    right.expect("one is right").text.to_string()
}

#[test]
fn the_first_version_opens_however_it_was_saved() {
    let from_windows = format!("\u{feff}{}", FIRST_VERSION.replace('\n', "\r\n"));
    for text in [FIRST_VERSION, &from_windows] {
        let lesson = Lesson::open(text.as_bytes()).unwrap();
        let first = &lesson.steps[0];
        assert_eq!(
            first.text.to_string(),
            "32 blocks fit at once. You launch kernel<<<33, 256>>>."
        );
        assert_eq!(first.pause_ps, Some(150_000_000));
        assert_eq!(right_choice(&lesson), "200 µs");
        assert_eq!(lesson.steps[2].text.to_string(), "At 50%, it sees 4 SMs.");
    }
}

#[test]
fn the_run_decides_which_choice_is_right() {
    let start = FIRST_VERSION.split("[[steps]]").take(2).collect::<Vec<_>>();
    let smaller = start
        .join("[[steps]]")
        .replace("blocks = 33", "blocks = 31");
    let lesson = Lesson::open(smaller.as_bytes()).unwrap();
    assert_eq!(right_choice(&lesson), "About 100 µs");
}

#[test]
fn a_mistake_is_named_with_its_place() {
    for (from, to, expected) in [
        ("version = 1", "version = 2", "newer"),
        (
            "{tail}",
            "{tial}",
            "Line 26, steps[0].predict.explain: In {tial}: There is no figure",
        ),
        ("total ~ block_time", "total > block_time", "it bears out 2"),
        (
            "[[wave]]",
            "[[wove]]",
            "remember: The glossary has no \"wove\"",
        ),
        ("**SM count**", "**SM count", "no closing **"),
        (
            "[\"sms\"]",
            "[\"smz\"]",
            "steps[1].highlight: There is no \"smz\"",
        ),
        (
            "solution = \"wider\"",
            "solution = \"extra\"",
            "doesn't meet the goal",
        ),
        ("now.total <= total / 2", "total = total", "already meets"),
        (
            "run = \"capped\"",
            "run = \"caped\"",
            "no run called \"caped\"",
        ),
        ("sm_count = 9", "sm_count = 0", "runs.wider"),
        ("[consoles.capped]", "[consoles.now]", "a name of its own"),
        ("hint =", "hnit =", "hint"),
    ] {
        let message = edited(from, to).unwrap_err();
        assert!(message.contains(expected), "{to}: {message}");
    }
}

#[test]
fn a_task_is_judged_on_the_students_own_run() {
    let lesson = Lesson::open(FIRST_VERSION.as_bytes()).unwrap();
    let step = &lesson.steps[1];
    let after = |change: fn(&mut Scenario)| {
        let mut scenario = step.scenario.clone();
        change(&mut scenario);
        let trace = simulate(&scenario).ok();
        lesson.judge(
            step,
            Subject {
                scenario: &scenario,
                trace: trace.as_ref(),
            },
        )
    };
    let Verdict::Done(words) = after(|it| it.gpu.sm_count = Some(20)) else {
        panic!("20 SMs halve the time");
    };
    assert_eq!(words.to_string(), "20 SMs take 100 µs.");
    assert_eq!(after(|it| it.gpu.sm_count = Some(7)), Verdict::NotYet);
    assert_eq!(
        after(|it| it.kernels[0].threads = 4096.into()),
        Verdict::NotYet
    );
    let fewer_blocks = after(|it| it.kernels[0].set_blocks(32.into()));
    assert!(matches!(fewer_blocks, Verdict::Strayed(names) if names[0] == "Blocks"));
}

#[test]
fn the_manuals_examples_open() {
    let example = |page: &'static str| page.split("```toml").nth(1)?.split("```").next();
    let lesson = example(include_str!("../../../../docs/lessons.md")).unwrap();
    assert_eq!(
        right_choice(&Lesson::open(lesson.as_bytes()).unwrap()),
        "200 µs"
    );
    let sequence = example(include_str!("../../../../docs/teaching.md")).unwrap();
    assert_eq!(Sequence::read(sequence.as_bytes()).unwrap().title, "Tails");
}
