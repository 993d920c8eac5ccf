//! From a pack to answer files to grades.

use blockwave_course::answers::AnswerFile;
use blockwave_course::exercise::{Part, Verdict};
use blockwave_course::grading::{Grades, grade};
use blockwave_course::pack::{Mode, Pack};

use crate::{PACK_V1, homework};

const ANSWERS_V1: &str = include_str!("../fixtures/answers-v1.json");

fn perfect(pack: &Pack, student: &str) -> AnswerFile {
    let variant = pack.variant(student).into_iter();
    let answers = variant.map(|assigned| assigned.problem.parts.iter().map(Part::worked).collect());
    AnswerFile::new(pack, student, answers.collect())
}

fn graded(pack: &Pack, files: &[(&str, &str)]) -> Grades {
    grade(
        pack,
        files
            .iter()
            .map(|(name, text)| (*name, Ok(text.as_bytes()))),
    )
}

/// If this fails, students' variants have changed. Mend the code, never the fixtures.
#[test]
fn an_answer_file_from_version_1_still_gets_full_marks() {
    let grades = graded(&homework(), &[("a.json", ANSWERS_V1)]);
    assert_eq!(
        grades.left_out,
        [],
        "{}",
        perfect(&homework(), "s1234567").to_json()
    );
    assert_eq!((grades.students[0].score(), grades.out_of), (16.0, 16.0));
}

#[test]
fn the_id_picks_the_figures_however_it_is_typed_but_not_the_form() {
    let pack = homework();
    assert_eq!(pack.variant("s1234567"), pack.variant(" S123 4567\u{200b}"));
    let (one, other) = (pack.variant("s1234567"), pack.variant("s1234568"));
    assert_ne!(one[0].problem.question(), other[0].problem.question());
    assert_eq!(one[1].problem.hint, other[1].problem.hint);
    assert_ne!(one[0].problem.hint, one[1].problem.hint);
    let same = Pack {
        same_for_all: true,
        ..pack
    };
    assert_eq!(same.variant("a"), same.variant("b"));
}

#[test]
fn a_pack_comes_back_from_each_carrier() {
    let mut pack = homework();
    pack.title = "</script><script>alert(1)</script><!-- </body>".into();
    let page = homework()
        .inside_page("<html><body></body></html>")
        .unwrap();
    let page = pack.inside_page(&page).unwrap();
    assert_eq!(page.matches('<').count(), 6, "{page}");
    let link = format!(
        "file:///blockwave.html#v=1&tab=exercises&pack={}",
        pack.to_link_value()
    );
    for carrier in [page, link, pack.to_toml(), pack.to_json()] {
        assert_eq!(Pack::read(carrier.as_bytes()).unwrap(), pack);
    }
}

#[test]
fn mistakes_in_a_pack_name_their_place() {
    for (old, new, wanted) in [
        ("version = 1", "version = 2", "newer"),
        (
            "\"waves\"",
            "\"wave\"",
            "Line 9, problems[0].kind: There is no exercise kind",
        ),
        ("count = 2", "count = 99", "the limit is 100"),
        ("form = 2", "form = 3", "problems[1].form"),
        ("points = 2", "points = -2", "problems[2].points"),
        ("points = 2", "point = 2", "Did you mean \"points\"?"),
        ("points = 2", "answer = 2", "only for your own problems"),
        ("\"300 µs\"", "\"soon\"", "must be a number"),
        ("300 µs", "300 µ=", "couldn't type"),
        ("tolerance = 5", "tolerance = -5", "problems[4].tolerance"),
        (
            "answer = \"No\"",
            "answer = \"Maybe\"",
            "one of the choices",
        ),
        ("block_us = 100", "block_us = -1", "problems[4].scenario"),
    ] {
        let error = Pack::read(PACK_V1.replace(old, new).as_bytes())
            .unwrap_err()
            .to_string();
        assert!(error.contains(wanted), "{new}: {error}");
    }
}

#[test]
fn tolerances_widen_measures_and_never_counts() {
    let pack = Pack {
        tolerance_percent: 50.0,
        ..homework()
    };
    let parts = &pack.variant("a")[0].problem.parts;
    let more = |part: &Part| part.check(&(crate::number_in(&part.worked()) + 1.0).to_string());
    assert!(matches!(more(&parts[0]), Verdict::Wrong(_)));
    assert_eq!(more(&parts[2]), Verdict::Right);
    let own = &homework().variant("a")[5].problem.parts[0];
    assert_eq!(
        [own.check("0.305 ms"), own.check("306")],
        [Verdict::Right, Verdict::Wrong(None)]
    );
}

#[test]
fn a_mended_key_regrades_the_same_files() {
    let mut pack = homework();
    pack.mode = Mode::Practice;
    pack.problems[0].points = Some(6.0);
    pack.problems[5].answer = "Yes".into();
    let grades = graded(&pack, &[("a.json", ANSWERS_V1)]);
    assert_eq!((grades.students[0].score(), grades.out_of), (21.0, 22.0));
}

#[test]
fn bad_files_are_named_and_the_rest_are_graded() {
    let pack = homework();
    let mut early = perfect(&pack, "b2");
    early.saved = "2026-03-01T10:00:00Z".into();
    let mut late = early.clone();
    (late.saved, late.student) = ("2026-03-02T10:00:00Z".into(), "B2".into());
    late.name = "=HYPERLINK(\"x\")".into();
    late.answers[0][0] = "0".into();
    late.answers[5][0] = "0.3 m".into();
    let mut short = perfect(&pack, "c3");
    short.answers.pop();
    let other = perfect(
        &Pack {
            title: "Quiz".into(),
            ..homework()
        },
        "d4",
    );
    let edition = perfect(
        &Pack {
            seed: 4,
            ..homework()
        },
        "e5",
    );
    let grades = graded(
        &pack,
        &[
            ("late", &late.to_json()),
            ("early", &early.to_json()),
            ("cut", &ANSWERS_V1[..200]),
            ("good", ANSWERS_V1),
            ("copy", ANSWERS_V1),
            ("short", &short.to_json()),
            ("other", &other.to_json()),
            ("edition", &edition.to_json()),
            ("pack", PACK_V1),
            (
                "newer",
                &ANSWERS_V1.replace("\"version\": 1", "\"version\": 2"),
            ),
            ("empty", ""),
        ],
    );
    let left_out = grades
        .left_out
        .iter()
        .map(|(file, cause)| format!("{file}: {cause}\n"));
    insta::assert_snapshot!(
        grades.to_csv().replace('\u{feff}', "") + "\n" + &left_out.collect::<String>()
    );
}

#[test]
fn the_sample_and_the_manuals_pack_open() {
    assert_eq!(Pack::sample().variant("a").len(), 12);
    let manual = include_str!("../../../../docs/exercises.md");
    let example = manual.split("```toml").nth(1).unwrap().split("```").next();
    assert_eq!(
        Pack::read(example.unwrap().as_bytes()).unwrap().points(),
        8.0
    );
}

#[test]
fn an_accent_typed_either_way_is_one_student() {
    let pack = homework();
    for (joined, apart) in [
        ("Zoë", "Zoe\u{308}"),
        ("Việt", "Viê\u{323}t"),
        ("한", "\u{1112}\u{1161}\u{11ab}"),
    ] {
        assert_eq!(pack.variant(joined), pack.variant(apart));
        let [a, b] = [joined, apart].map(|id| perfect(&pack, id).to_json());
        let grades = graded(&pack, &[("a", &a), ("b", &b)]);
        assert_eq!((grades.students.len(), grades.left_out.len()), (1, 1));
        assert_eq!(graded(&pack, &[("b", &b)]).students[0].score(), 16.0);
    }
}

/// The first release gave that id other problems than it gets now.
#[test]
fn a_file_saved_under_a_decomposed_id_keeps_its_marks() {
    let file = include_str!("../fixtures/answers-v1-decomposed-id.json");
    assert_eq!(
        graded(&homework(), &[("a", file)]).students[0].score(),
        16.0
    );
}

#[test]
fn the_last_saved_file_counts_whatever_its_time_zone() {
    let pack = homework();
    for (earlier, later) in [
        ("2026-03-01T18:00:00+05:30", "2026-03-01T14:05:00Z"),
        ("2026-03-01T01:00:00Z", "2026-02-28T20:00:00-08:00"),
        ("2027-01-01T08:00:00+09:00", "2026-12-31T23:30:00Z"),
        ("2026-03-01T14:05:00Z", "2026-03-01T14:05:00.250Z"),
        ("soon", "2026-03-01T14:05:00Z"),
    ] {
        let [a, b] = [later, earlier].map(|saved| {
            let mut file = perfect(&pack, "a");
            file.saved = saved.into();
            file.to_json()
        });
        assert_eq!(
            graded(&pack, &[("a", &a), ("b", &b)]).students[0].saved,
            later
        );
    }
}
