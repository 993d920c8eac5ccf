//! A class's answer files to marks. No one file can stop the rest.

use std::collections::BTreeMap;

use blockwave_formats::sheet;
use blockwave_sim::text::decimal;

use crate::answers::AnswerFile;
use crate::exercise::Verdict;
use crate::pack::{Assigned, Pack, spelling_key, student_key};

#[derive(Clone, Debug, PartialEq)]
pub struct Grades {
    pub out_of: f64,
    /// In order of id.
    pub students: Vec<Student>,
    /// Each file that doesn't count, and why.
    pub left_out: Vec<(String, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Student {
    pub id: String,
    pub name: String,
    pub file: String,
    pub saved: String,
    /// For each problem.
    pub points: Vec<f64>,
    /// What the teacher should look at.
    pub notes: Vec<String>,
}

/// Takes each file's name, with its contents or why they couldn't be read. Of one student's
/// several files, the last saved counts.
pub fn grade<'a>(
    pack: &Pack,
    files: impl IntoIterator<Item = (&'a str, Result<&'a [u8], &'a str>)>,
) -> Grades {
    let mut book = Gradebook::default();
    for (name, bytes) in files {
        book.add(pack, name, bytes);
    }
    book.close(pack)
}

/// [`grade`], one file at a time.
#[derive(Default)]
pub struct Gradebook {
    by_student: BTreeMap<String, Vec<(AnswerFile, Student)>>,
    left_out: Vec<(String, String)>,
}

impl Gradebook {
    pub fn add(&mut self, pack: &Pack, name: &str, bytes: Result<&[u8], &str>) {
        let read = |bytes| AnswerFile::read(bytes, pack).map_err(|error| error.to_string());
        match bytes.map_err(str::to_owned).and_then(read) {
            Ok(file) => {
                let (key, marks) = (student_key(&file.student), best_marks(pack, name, &file));
                self.by_student.entry(key).or_default().push((file, marks));
            }
            Err(cause) => self.left_out.push((name.to_owned(), cause)),
        }
    }

    pub fn close(mut self, pack: &Pack) -> Grades {
        let students = (self.by_student.into_values())
            .filter_map(|files| last_saved(files, &mut self.left_out))
            .collect();
        self.left_out.sort();
        Grades {
            out_of: pack.points(),
            students,
            left_out: self.left_out,
        }
    }
}

/// Of files saved at the same time, the best counts.
fn last_saved(
    mut files: Vec<(AnswerFile, Student)>,
    left_out: &mut Vec<(String, String)>,
) -> Option<Student> {
    files.sort_by(|(a, a_marks), (b, b_marks)| {
        (a.saved_at().cmp(&b.saved_at()))
            .then(a_marks.score().total_cmp(&b_marks.score()))
            .then(a_marks.file.cmp(&b_marks.file))
    });
    let (file, mut student) = files.pop()?;
    for (other, marks) in files {
        let name = &student.file;
        let cause = if other.answers == file.answers && other.name == file.name {
            format!("It has the same student id and answers as {name}.")
        } else {
            let (other_name, score) = (&marks.file, number(marks.score()));
            student.notes.push(format!(
                "{other_name} has the same id, and would score {score}."
            ));
            let when = if other.saved_at() == file.saved_at() {
                "at the same time"
            } else {
                "later"
            };
            format!("It has the same student id as {name}, which was saved {when} and counts.")
        };
        left_out.push((marks.file, cause));
    }
    Some(student)
}

/// A file whose id has decomposed accents doesn't say which of its two variants it answers.
fn best_marks(pack: &Pack, file_name: &str, file: &AnswerFile) -> Student {
    let id = &file.student;
    let as_spelled = mark(&pack.variant_as_spelled(id), file_name, file);
    (spelling_key(id) != student_key(id))
        .then(|| mark(&pack.variant(id), file_name, file))
        .filter(|usual| usual.score() > as_spelled.score())
        .unwrap_or(as_spelled)
}

fn mark(variant: &[Assigned], file_name: &str, file: &AnswerFile) -> Student {
    let (mut points, mut notes) = (Vec::new(), Vec::new());
    for ((assigned, texts), position) in variant.iter().zip(&file.answers).zip(1..) {
        let (problem, mut right) = (&assigned.problem, 0);
        for (index, (part, text)) in problem.parts.iter().zip(texts).enumerate() {
            match part.check(text) {
                Verdict::Right => right += 1,
                Verdict::Unclear(_) => notes.push(format!(
                    "Problem {position} {}is unclear and has no points yet: “{}”, where the key has {}.",
                    problem.letter(index),
                    text.chars().take(60).collect::<String>(),
                    part.key()
                )),
                Verdict::Wrong(_) | Verdict::Blank => {}
            }
        }
        points.push(assigned.points * f64::from(right) / problem.parts.len() as f64);
    }
    Student {
        id: file.student.clone(),
        name: file.name.clone(),
        file: file_name.to_owned(),
        saved: file.saved.clone(),
        points,
        notes,
    }
}

impl Student {
    pub fn score(&self) -> f64 {
        self.points.iter().sum()
    }
}

impl Grades {
    /// A row for each student, safe to open in a spreadsheet.
    pub fn to_csv(&self) -> String {
        let problems = self
            .students
            .first()
            .map_or(0, |student| student.points.len());
        let mut header: Vec<String> = ["student", "name", "score", "out_of"]
            .map(String::from)
            .into();
        header.extend((1..=problems).map(|position| format!("problem_{position}")));
        header.extend(["saved", "file", "notes"].map(String::from));
        let rows = self.students.iter().map(|student| {
            let mut row = vec![student.id.clone(), student.name.clone()];
            row.extend(
                [student.score(), self.out_of]
                    .iter()
                    .chain(&student.points)
                    .copied()
                    .map(number),
            );
            row.extend([
                student.saved.clone(),
                student.file.clone(),
                student.notes.join(" "),
            ]);
            row
        });
        sheet::to_csv([header].into_iter().chain(rows))
    }
}

fn number(points: f64) -> String {
    decimal(points, 2).replace(',', "")
}
