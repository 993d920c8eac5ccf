//! No damage to a lesson or a sequence makes its reader panic.

use blockwave_course::lesson::Lesson;
use blockwave_course::sequence::Sequence;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const SPLINTERS: &[&str] = &[
    "",
    "{",
    "}",
    "(",
    ")",
    "'",
    "`",
    "```",
    "**",
    "[[",
    "]]",
    "|",
    "- ",
    "\\n",
    ".",
    "/ 0",
    "0",
    "-",
    "µ",
    "%",
    " and ",
    "now.",
    "A.",
    "999999999999999999999",
    "\"",
    "\n",
];

fn damaged(text: &'static str) -> impl Strategy<Value = String> {
    let edit = (any::<Index>(), 0..4usize, select(SPLINTERS));
    prop::collection::vec(edit, 1..3).prop_map(move |edits| {
        let mut characters: Vec<char> = text.chars().collect();
        for (place, length, splinter) in edits {
            let start = place.index(characters.len() - length);
            characters.splice(start..start + length, splinter.chars());
        }
        characters.into_iter().collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2000))]

    #[test]
    fn a_damaged_lesson_opens_or_says_why(text in damaged(include_str!("fixtures/lesson-v1.toml"))) {
        match Lesson::open(text.as_bytes()) {
            Ok(lesson) => prop_assert!(!lesson.steps.is_empty()),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }

    #[test]
    fn a_damaged_sequence_saves_as_it_was_read(text in damaged(include_str!("fixtures/sequence-v1.toml"))) {
        if let Ok(sequence) = Sequence::read(text.as_bytes()) {
            prop_assert_eq!(Sequence::read(sequence.to_toml().as_bytes()), Ok(sequence));
        }
    }
}
