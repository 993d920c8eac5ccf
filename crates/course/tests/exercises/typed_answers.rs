//! Answers as people type them.

use blockwave_course::exercise::{Kind, Part, Verdict};
use blockwave_course::pack::{Entry, Pack};

fn wanting(answer: &str) -> Part {
    let entry = Entry {
        question: "?".into(),
        answer: answer.into(),
        ..Entry::default()
    };
    let pack = Pack {
        problems: vec![entry],
        ..Pack::default()
    };
    pack.variant("").remove(0).problem.parts.remove(0)
}

#[track_caller]
fn marks(part: &Part, [right, unclear, wrong]: [&[&str]; 3]) {
    for text in right {
        assert_eq!(part.check(text), Verdict::Right, "{text}");
    }
    for text in unclear {
        assert!(matches!(part.check(text), Verdict::Unclear(_)), "{text}");
    }
    for text in wrong {
        assert!(matches!(part.check(text), Verdict::Wrong(_)), "{text}");
    }
}

#[test]
fn numbers_in_any_country() {
    let right = [
        "1024",
        "1,024",
        "1 024",
        "1'024",
        "2^10",
        " 1024.0 ",
        "1024 Threads.",
        "１０２４",
        "32 x 32 = 1024",
    ];
    marks(
        &wanting("1024 threads"),
        [
            &right,
            &["1.024", "1k", "1024 blocks", "many", "1024 or 512"],
            &["1,025", "-1024"],
        ],
    );
    marks(
        &wanting("2.5"),
        [
            &["2,5", "2.50", "5/2", "≈ 2.5", "2.5 waves"],
            &["2,500", "1/0"],
            &["25", "2"],
        ],
    );
}

#[test]
fn times_in_any_unit() {
    let right = [
        "200",
        "200us",
        "200 µs",
        "200 μs",
        "0.2 ms",
        "0,2ms",
        "0.200 ms",
        "2e-4 s",
        "200 microseconds",
        "200,000 ns",
    ];
    marks(
        &wanting("200 µs"),
        [&right, &["200 m", "200%"], &["200 ms", "0.2"]],
    );
    marks(
        &wanting("1200 µs"),
        [
            &["1,200", "1.2 ms", "1.200 ms"],
            &["1.200", "1,200 ms"],
            &["1.2"],
        ],
    );
}

#[test]
fn percentages_and_sizes() {
    marks(
        &wanting("75%"),
        [
            &["75", "75 %", "75 percent", "75,0%"],
            &["0.75", "3/4"],
            &["0.75%", "0.5", "74"],
        ],
    );
    marks(
        &wanting("48 KiB"),
        [&["48", "48kb", "49,152 bytes"], &["48 ms"], &["48 bytes"]],
    );
}

#[test]
fn a_count_must_be_whole() {
    let part = &Kind::named("grid-size").unwrap().problem(1).parts[0];
    marks(part, [&[], &["2,5", "1.024", "3 µs"], &["0"]]);
    assert_eq!(part.check(" "), Verdict::Blank);
}

#[test]
fn an_echo_says_how_text_is_read_and_not_whether_it_is_right() {
    for text in ["0.2 ms", "1,200", "1.200", "soon"] {
        assert_eq!(wanting("1200 µs").echo(text), wanting("7 µs").echo(text));
    }
    assert_eq!(wanting("7 µs").echo("0.2 ms").unwrap(), "Read as 200 µs.");
    assert_eq!(
        wanting("7").echo("2,250").unwrap(),
        "Read as 2250. If you mean 2.25, write that."
    );
}
