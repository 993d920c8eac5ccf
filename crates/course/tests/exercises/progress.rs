use blockwave_course::lesson::Bookmark;
use blockwave_course::progress::Progress;

fn merged(mut one: Progress, other: &Progress) -> Progress {
    one.merge(other.clone());
    one
}

#[test]
fn version_1_opens() {
    let progress = Progress::read(include_bytes!("../fixtures/progress-v1.json")).unwrap();
    assert!(progress.has_completed("waves") && progress.has_solved("deadlock", 4));
    assert_eq!(progress.typed("waves/2/0"), "2,25");
    assert_eq!(
        Progress::read(progress.to_json().as_bytes()).unwrap(),
        progress
    );
}

#[test]
fn a_version_1_bookmark_opens() {
    let bookmark = Bookmark::read(include_bytes!("../fixtures/bookmark-v1.json")).unwrap();
    assert_eq!(bookmark.step, 3);
    assert_eq!(bookmark.predictions, [(1, 2), (3, 0)].into());
    assert_eq!(
        Bookmark::read(bookmark.to_json().as_bytes()).unwrap(),
        bookmark
    );
}

#[test]
fn two_copies_merge_either_way_and_lose_nothing() {
    let (mut one, mut other) = (Progress::default(), Progress::default());
    one.solve("waves", 1);
    one.type_in("field", "earlier", 10);
    other.solve("waves", 2);
    other.complete_lesson("tail");
    other.type_in("field", "later", 20);
    let both = merged(one.clone(), &other);
    assert_eq!(both, merged(other, &one));
    assert_eq!(
        (both.solved_count("waves"), both.typed("field")),
        (2, "later")
    );
    assert!(both.has_completed("tail"));
}

#[test]
fn new_text_wins_even_if_the_clock_went_back() {
    let mut before = Progress::default();
    before.type_in("field", "old", 500);
    let mut after = before.clone();
    after.type_in("field", "new", 100);
    assert_eq!(merged(before, &after).typed("field"), "new");
}

#[test]
fn a_clearing_reaches_other_tabs_but_an_import_brings_work_back() {
    let mut old = Progress::default();
    old.solve("waves", 1);
    let mut cleared = old.clone();
    cleared.clear();
    assert_eq!(merged(old.clone(), &cleared).solved_count("waves"), 0);
    cleared.import(old);
    assert_eq!(cleared.solved_count("waves"), 1);
}

#[test]
fn a_newer_version_and_other_files_say_so() {
    let cause = |text: &str| Progress::read(text.as_bytes()).unwrap_err().to_string();
    assert!(cause(r#"{"version": 2, "badges": []}"#).contains("newer"));
    assert!(cause(crate::PACK_V1).contains("not exported progress"));
}

#[test]
fn a_long_draft_comes_back() {
    let mut progress = Progress::default();
    progress.type_in("draft", &"x".repeat(200_000), 1);
    assert!(Progress::read(progress.to_json().as_bytes()).unwrap() == progress);
}
