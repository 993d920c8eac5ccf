//! No damage to a lesson or a sequence makes its reader panic.

use blockwave_course::lesson::{Activity, Lesson};
use blockwave_course::sequence::Sequence;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::seeded::config;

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
    #![proptest_config(config(400))]

    #[test]
    fn a_damaged_lesson_that_opens_has_one_right_choice_in_each_prediction(text in damaged(include_str!("fixtures/lesson-v1.toml"))) {
        let opened = Lesson::open(text.as_bytes());
        if let Err(error) = &opened {
            prop_assert!(!error.to_string().is_empty());
        }
        prop_assume!(opened.is_ok());
        let steps = opened?.steps;
        prop_assert!(!steps.is_empty());
        for step in steps {
            if let Activity::Predict(prediction) = step.activity {
                prop_assert_eq!(prediction.choices.iter().filter(|it| it.is_right).count(), 1);
            }
        }
    }

    #[test]
    fn a_damaged_sequence_saves_as_it_was_read(text in damaged(include_str!("fixtures/sequence-v1.toml"))) {
        let read = Sequence::read(text.as_bytes());
        prop_assume!(read.is_ok());
        let sequence = read?;
        prop_assert_eq!(Sequence::read(sequence.to_toml().as_bytes())?, sequence);
    }
}
