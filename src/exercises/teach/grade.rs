//! Takes a class's answer files, and shows and saves the marks.

use std::rc::Rc;

use blockwave_course::grading::Grades;
use blockwave_course::pack::Pack;
use blockwave_sim::text::{decimal, plural};
use blockwave_state::Shared;
use blockwave_state::work::{AnswerFiles, Grading};
use yew::prelude::*;

use crate::ui::files::{self, FileButton, Opened};
use crate::ui::{sets, table};
use crate::work::use_stoppable_job;

/// A longer table takes the browser too long to lay out.
const ROWS_ON_A_PAGE: usize = 200;

/// The files given so far.
#[derive(Clone, Default, PartialEq)]
pub struct Pile {
    /// Serves in place of the teacher's draft, which stays as it is.
    pack: Option<Rc<Pack>>,
    files: Shared<AnswerFiles>,
}

impl Pile {
    /// With `wants_pack`, the first pack among the files is the one to grade against.
    pub fn with(&self, opened: Vec<Opened>, wants_pack: bool) -> Self {
        let (mut pack, mut files) = (self.pack.clone(), (*self.files).clone());
        for Opened { name, bytes } in opened {
            // A student may hand in the pack by mistake, so a later one never takes over.
            let may_be_pack = wants_pack && pack.is_none() && !is_answer_file(&bytes);
            match (bytes.as_deref().ok().filter(|_| may_be_pack)).map(Pack::read) {
                Some(Ok(read)) => pack = Some(Rc::new(read)),
                _ => drop(files.insert((name, bytes))),
            }
        }
        let files = files.into();
        Self { pack, files }
    }

    pub fn against(&self, pack: Option<Rc<Pack>>) -> Self {
        let files = self.files.clone();
        Self { pack, files }
    }
}

/// A quick look, which saves parsing thousands of files.
fn is_answer_file(bytes: &Result<Vec<u8>, String>) -> bool {
    let text = bytes.as_deref().map(str::from_utf8);
    matches!(text, Ok(Ok(text)) if text.starts_with('{') && text.contains("\"pack_id\":"))
}

#[derive(Properties, PartialEq)]
pub struct GradeProps {
    /// The teacher's own pack, if it is ready.
    pub draft: Option<Rc<Pack>>,
    pub pile: Pile,
    pub on_open: Callback<Vec<Opened>>,
    pub on_pile: Callback<Pile>,
    /// Makes a pack the teacher's draft.
    pub on_edit: Callback<Pack>,
}

#[component]
pub fn Grade(props: &GradeProps) -> Html {
    let (pile, on_open) = (&props.pile, &props.on_open);
    let pack = pile.pack.clone().or(props.draft.clone());
    let key = (pack.clone(), pile.files.clone());
    let (job, under_way) = use_stoppable_job("Grading", key, |(pack, files), _| {
        Some(Grading::new(pack.clone()?, (**files).clone()))
    });
    let grades = job.and_then(|job| job.work().grades());
    let against = match &pack {
        Some(pack) => format!(
            "Grading against “{}”. For another, choose Open a pack.",
            pack.title
        ),
        None => "Add the pack that you handed out too, as its HTML or pack file.".to_owned(),
    };
    let becomes = |pile: Pile| props.on_pile.reform(move |_| pile.clone());
    let cleared = Pile {
        files: Shared::default(),
        ..pile.clone()
    };
    let standing = match (&grades, &pack) {
        _ if pile.files.is_empty() => String::new(),
        (Some(grades), _) => format!(
            "Graded {}. Left out {}.",
            plural(grades.students.len() as u64, "student"),
            plural(grades.left_out.len() as u64, "file")
        ),
        (None, Some(_)) => String::new(),
        (None, None) => format!(
            "Waiting for the pack, with {} to grade.",
            plural(pile.files.len() as u64, "file")
        ),
    };
    html! {
        <section class="card exercise grading">
            <h2>{"Grade answer files"}</h2>
            <p>{against}{" Marks are worked out afresh from the answers, on this computer."}</p>
            if let Some(opened) = pile.pack.clone() {
                <div class="actions">
                    <span class="hint">{"This pack is open only for grading. Your own pack is as you left it."}</span>
                    <button type="button" class="link" onclick={props.on_edit.reform(move |_| (*opened).clone())}>{"Edit this pack"}</button>
                    <button type="button" class="link" onclick={becomes(pile.against(None))}>{"Close this pack"}</button>
                </div>
            }
            <div class="drop-zone">
                <p>{"Drop the class's answer files here, or"}</p>
                <FileButton label="Choose answer files" multiple=true {on_open} />
            </div>
            {under_way}
            <p aria-live="polite">{standing}</p>
            <div class="contents">
                if let Some((grades, pack)) = grades.zip(pack) { <Results {grades} title={pack.title.clone()} /> }
            </div>
            if !pile.files.is_empty() {
                <div class="actions"><button type="button" onclick={becomes(cleared)}>{"Clear these files"}</button></div>
            }
        </section>
    }
}

#[derive(Properties, PartialEq)]
struct ResultsProps {
    grades: Rc<Grades>,
    title: String,
}

#[component]
fn Results(ResultsProps { grades, title }: &ResultsProps) -> Html {
    let chosen = use_state_eq(|| 0);
    let pages = (grades.students.len().max(grades.left_out.len())).div_ceil(ROWS_ON_A_PAGE);
    let page = (*chosen).min(pages.saturating_sub(1));
    let save = {
        let (grades, name) = (
            grades.clone(),
            files::name(&format!("grades {title}"), "csv"),
        );
        move |_| files::save(&name, "text/csv", grades.to_csv().as_bytes())
    };
    let rows = on_page(&grades.students, page).iter().map(|student| {
        vec![
            student.id.clone(),
            student.name.clone(),
            decimal(student.score(), 2),
            student.notes.join(" "),
        ]
    });
    let left_out = on_page(&grades.left_out, page);
    html! {
        <>
            if pages > 1 {
                <div class="actions">
                    <button type="button" disabled={page == 0} onclick={sets(&chosen, page.saturating_sub(1))}>{"Previous page"}</button>
                    <span>{format!("Page {} of {pages}", page + 1)}</span>
                    <button type="button" disabled={page + 1 == pages} onclick={sets(&chosen, page + 1)}>{"Next page"}</button>
                </div>
            }
            if !left_out.is_empty() {
                <div class="left-out">
                    <h3>{"Left out"}</h3>
                    <ul>for (file, cause) in left_out { <li><strong>{file}</strong>{": "}{cause}</li> }</ul>
                </div>
            }
            if !grades.students.is_empty() {
                <div class="actions">
                    <button type="button" class="primary" onclick={save}>{"Save grades as CSV"}</button>
                </div>
                {table(&["Student", "Name", &format!("Out of {}", decimal(grades.out_of, 2)), "To review"], rows)}
            }
        </>
    }
}

fn on_page<T>(rows: &[T], page: usize) -> &[T] {
    rows.chunks(ROWS_ON_A_PAGE).nth(page).unwrap_or_default()
}
