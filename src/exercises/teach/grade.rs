//! Takes a class's answer files, and shows and saves the marks.

use std::rc::Rc;

use blockwave_course::grading::{Grades, grade};
use blockwave_course::pack::Pack;
use blockwave_sim::text::{decimal, plural};
use yew::prelude::*;

use crate::ui::files::{self, FileButton, Opened};
use crate::ui::table;

/// The files given so far. If the teacher has no pack open, the first pack among them serves.
#[derive(Clone, Default, PartialEq)]
pub struct Pile {
    pack: Option<Rc<Pack>>,
    files: Vec<Opened>,
}

impl Pile {
    pub fn with(&self, files: Vec<Opened>, wants_pack: bool) -> Self {
        let mut pile = self.clone();
        for file in files {
            match file.bytes.as_deref().map(Pack::read) {
                // A student may hand in the pack by mistake, so a later one never takes over.
                Ok(Ok(pack)) if wants_pack && pile.pack.is_none() => {
                    pile.pack = Some(Rc::new(pack))
                }
                _ if pile.files.contains(&file) => {}
                _ => pile.files.push(file),
            }
        }
        pile
    }
}

#[derive(Properties, PartialEq)]
pub struct GradeProps {
    /// The teacher's open pack, if it is ready.
    pub pack: Option<Rc<Pack>>,
    pub pile: Rc<Pile>,
    pub on_open: Callback<Vec<Opened>>,
    pub on_clear: Callback<MouseEvent>,
}

#[component]
pub fn Grade(props: &GradeProps) -> Html {
    let GradeProps {
        pile,
        on_open,
        on_clear,
        ..
    } = props;
    let pack = props.pack.clone().or(pile.pack.clone());
    let grades = use_memo((pack.clone(), pile.files.clone()), |(pack, files)| {
        let files = (files.iter()).map(|file| {
            (
                file.name.as_str(),
                file.bytes.as_deref().map_err(String::as_str),
            )
        });
        Some(grade(pack.as_ref()?, files))
    });
    let against = match &pack {
        Some(pack) => format!(
            "Grading against “{}”. For another, choose Open a pack.",
            pack.title
        ),
        None => "Add the pack that you handed out too, as its HTML or pack file.".to_owned(),
    };
    html! {
        <section class="card exercise grading">
            <h2>{"Grade answer files"}</h2>
            <p>{against}{" Marks are worked out afresh from the answers, on this computer."}</p>
            <div class="drop-zone">
                <p>{"Drop the class's answer files here, or"}</p>
                <FileButton label="Choose answer files" multiple=true {on_open} />
            </div>
            <p aria-live="polite">
                if !pile.files.is_empty() {
                    {match &*grades {
                        Some(grades) => format!("Graded {}. Left out {}.", plural(grades.students.len() as u64, "student"), plural(grades.left_out.len() as u64, "file")),
                        None => format!("Waiting for the pack, with {} to grade.", plural(pile.files.len() as u64, "file")),
                    }}
                }
            </p>
            if let Some((grades, pack)) = (*grades).as_ref().zip(pack) { {results(grades, &pack)} }
            if !pile.files.is_empty() {
                <div class="actions"><button type="button" onclick={on_clear}>{"Clear these files"}</button></div>
            }
        </section>
    }
}

fn results(grades: &Grades, pack: &Pack) -> Html {
    let (name, csv) = (
        files::name(&format!("grades {}", pack.title), "csv"),
        grades.to_csv(),
    );
    let rows = grades.students.iter().map(|student| {
        vec![
            student.id.clone(),
            student.name.clone(),
            decimal(student.score(), 2),
            student.notes.join(" "),
        ]
    });
    html! {
        <>
            if !grades.left_out.is_empty() {
                <div class="left-out">
                    <h3>{"Left out"}</h3>
                    <ul>for (file, cause) in &grades.left_out { <li><strong>{file}</strong>{": "}{cause}</li> }</ul>
                </div>
            }
            if !grades.students.is_empty() {
                <div class="actions">
                    <button type="button" class="primary" onclick={move |_| files::save(&name, "text/csv", csv.as_bytes())}>{"Save grades as CSV"}</button>
                </div>
                {table(&["Student", "Name", &format!("Out of {}", decimal(grades.out_of, 2)), "To review"], rows)}
            }
        </>
    }
}
