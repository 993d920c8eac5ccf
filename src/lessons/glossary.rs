//! The glossary as a page.

use blockwave_course::glossary::{Term, terms};
use blockwave_course::lesson::catalog;
use yew::prelude::*;

use super::prose::meaning;
use super::{lesson_href, list_href};
use crate::route::Route;
use crate::ui::Icon;

pub fn view(route: &Route, notices: Html) -> Html {
    let entry = |term: &Term| {
        let lesson = catalog().iter().find(|listing| listing.id == term.lesson);
        html! {
            <div>
                <dt>{&term.name}</dt>
                <dd>
                    <p>{meaning(term)}</p>
                    if let Some(lesson) = lesson { <a href={lesson_href(route, lesson.id)}>{format!("Lesson: {}", lesson.title)}</a> }
                </dd>
            </div>
        }
    };
    html! {
        <main key="glossary" class="lesson-pages">
            {notices}
            <header>
                <h2>{"Glossary"}</h2>
                <a class="button" href={list_href(route)}>{Icon::Left}{"All lessons"}</a>
            </header>
            <dl class="card glossary">{for terms().iter().map(entry)}</dl>
        </main>
    }
}
