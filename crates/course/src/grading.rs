//! A class's answer files to marks. No one file can stop the rest.

use std::collections::BTreeMap;

use blockwave_formats::sheet;
use blockwave_sim::text::decimal;

use crate::answers::AnswerFile;
use crate::exercise::Verdict;
use crate::pack::{Pack, student_key};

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
    let mut left_out = Vec::new();
    let mut by_student = BTreeMap::<String, Vec<(&str, AnswerFile)>>::new();
    for (name, bytes) in files {
        let read = |bytes| AnswerFile::read(bytes, pack).map_err(|error| error.to_string());
        match bytes.map_err(str::to_owned).and_then(read) {
            Ok(file) => by_student
                .entry(student_key(&file.student))
                .or_default()
                .push((name, file)),
            Err(cause) => left_out.push((name.to_owned(), cause)),
        }
    }
    let mut students = Vec::new();
    for mut files in by_student.into_values() {
        files.sort_by(|a, b| (&a.1.saved, a.0).cmp(&(&b.1.saved, b.0)));
        let Some((name, file)) = files.pop() else {
            continue;
        };
        let mut student = mark(pack, name, &file);
        for (other_name, other) in files {
            let cause = if other.answers == file.answers && other.name == file.name {
                format!("It has the same student id and answers as {name}.")
            } else {
                let score = number(mark(pack, other_name, &other).score());
                student.notes.push(format!(
                    "{other_name} has the same id, and would score {score}."
                ));
                let when = if other.saved == file.saved {
                    "at the same time"
                } else {
                    "later"
                };
                format!("It has the same student id as {name}, which was saved {when} and counts.")
            };
            left_out.push((other_name.to_owned(), cause));
        }
        students.push(student);
    }
    left_out.sort();
    Grades {
        out_of: pack.points(),
        students,
        left_out,
    }
}

fn mark(pack: &Pack, file_name: &str, file: &AnswerFile) -> Student {
    let (mut points, mut notes) = (Vec::new(), Vec::new());
    for ((assigned, texts), position) in pack
        .variant(&file.student)
        .iter()
        .zip(&file.answers)
        .zip(1..)
    {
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
