use std::io::Write;
use std::path::{Path, PathBuf};

use blockwave_course::grading::{self, Grades};
use blockwave_sim::text::plural;
use serde_json::{Value, json};

use super::exercises::read_pack;
use crate::failure::Failure;
use crate::input;
use crate::output::{self, Output};

/// Course sites give each student a folder or two. The limit also ends a loop of links.
const DEEPEST_FOLDER: u32 = 4;

#[derive(clap::Args)]
#[command(
    after_help = "The CSV goes to standard output. Files that don't count are named on standard error."
)]
pub(crate) struct Args {
    /// The pack that was handed out: its file, page or link
    pack: PathBuf,
    /// Answer files, or folders of them
    #[arg(required = true)]
    answers: Vec<PathBuf>,
    /// Print JSON in place of CSV
    #[arg(long)]
    json: bool,
}

type File = (String, Result<Vec<u8>, String>);

pub(crate) fn run(args: &Args, out: &mut Output) -> Result<(), Failure> {
    let pack = read_pack(&args.pack)?;
    let mut files = Vec::new();
    for path in &args.answers {
        gather(path, DEEPEST_FOLDER, &mut files);
    }
    let borrowed = (files.iter())
        .map(|(name, bytes)| (name.as_str(), bytes.as_deref().map_err(String::as_str)));
    let grades = grading::grade(&pack, borrowed);
    for (file, cause) in &grades.left_out {
        output::aside(format!("Left out {file}: {cause}"));
    }
    if grades.students.is_empty() {
        return Err(Failure::Input("No answer file could be graded.".to_owned()));
    }
    if args.json {
        out.json(&to_json(&grades))?;
    } else {
        write!(out, "{}", grades.to_csv())?;
    }
    out.flush()?;
    let noted = grades
        .students
        .iter()
        .filter(|student| !student.notes.is_empty());
    output::aside(format!(
        "Graded {}, {} with notes to review. Left out {}.",
        plural(grades.students.len() as u64, "student"),
        noted.count(),
        plural(grades.left_out.len() as u64, "file")
    ));
    Ok(())
}

fn gather(path: &Path, depth_left: u32, files: &mut Vec<File>) {
    let name = path.display().to_string();
    if !path.is_dir() {
        let bytes = input::read_limited(path);
        return files.push((name, bytes));
    }
    match path.read_dir() {
        Ok(_) if depth_left == 0 => {
            files.push((name, Err("This folder lies too deep.".to_owned())))
        }
        Ok(entries) => {
            // Hidden files are the system's, such as .DS_Store.
            let shown = entries
                .flatten()
                .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
            shown.for_each(|entry| gather(&entry.path(), depth_left - 1, files));
        }
        Err(error) => files.push((name, Err(format!("It can't be read: {error}.")))),
    }
}

fn to_json(grades: &Grades) -> Value {
    let students = grades.students.iter().map(|student| {
        json!({
            "student": student.id,
            "name": student.name,
            "score": student.score(),
            "points": student.points,
            "saved": student.saved,
            "file": student.file,
            "notes": student.notes,
        })
    });
    let left_out =
        (grades.left_out.iter()).map(|(file, cause)| json!({"file": file, "cause": cause}));
    json!({
        "out_of": grades.out_of,
        "students": students.collect::<Value>(),
        "left_out": left_out.collect::<Value>(),
    })
}
