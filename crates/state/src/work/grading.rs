//! A class's answer files, marked one by one.

use std::collections::BTreeSet;
use std::rc::Rc;

use blockwave_course::grading::{Gradebook, Grades};
use blockwave_course::pack::Pack;

use super::job::Work;

/// Each file's name, with its contents or why they couldn't be read.
pub type AnswerFiles = BTreeSet<(String, Result<Vec<u8>, String>)>;

pub struct Grading {
    pack: Rc<Pack>,
    waiting: <AnswerFiles as IntoIterator>::IntoIter,
    files: usize,
    book: Gradebook,
    grades: Option<Rc<Grades>>,
}

impl Grading {
    pub fn new(pack: Rc<Pack>, files: AnswerFiles) -> Self {
        Self {
            pack,
            files: files.len(),
            waiting: files.into_iter(),
            book: Gradebook::default(),
            grades: None,
        }
    }

    /// Once every file is marked, since any of them may be a student's last.
    pub fn grades(&self) -> Option<Rc<Grades>> {
        self.grades.clone()
    }
}

impl Work for Grading {
    const NAME: &'static str = "grade";

    fn step(&mut self) {
        if let Some((name, bytes)) = self.waiting.next() {
            let bytes = bytes.as_deref().map_err(String::as_str);
            self.book.add(&self.pack, &name, bytes);
        } else {
            self.grades = Some(Rc::new(std::mem::take(&mut self.book).close(&self.pack)));
        }
    }

    fn is_done(&self) -> bool {
        self.grades.is_some()
    }

    fn progress(&self) -> f64 {
        1.0 - self.waiting.len() as f64 / self.files.max(1) as f64
    }
}
