//! A sentence whose figures can show their working.

use blockwave_base::text::Sentence;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Worked {
    pub sentence: Sentence,
    /// One for each strong span, in order.
    pub workings: Vec<String>,
    /// What a newcomer must know to follow the sentence. It may be empty.
    pub premise: String,
}

impl Worked {
    pub(super) fn new(text: impl Into<String>) -> Self {
        Self::default().text(text)
    }

    pub(super) fn text(mut self, text: impl Into<String>) -> Self {
        self.sentence = self.sentence.text(text);
        self
    }

    pub(super) fn figure(mut self, text: impl Into<String>, working: String) -> Self {
        self.sentence = self.sentence.strong(text);
        self.workings.push(working);
        self
    }
}
