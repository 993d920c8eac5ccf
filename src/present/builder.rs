//! Putting a sequence together from runs made in the playground.

use blockwave_course::sequence::{READY, Sequence, Slide, VIEWS, setup};
use blockwave_formats::link;
use blockwave_state::place::{Frame, Show};
use blockwave_state::{Action, Place};
use yew::prelude::*;

use super::draft::Draft;
use super::start;
use crate::address;
use crate::route::{Route, use_route};
use crate::ui::files::{self, FileButton, Opened};
use crate::ui::{Choice, CopyField, Entry, Field, Icon, Notice, Select, Setter, sets};

#[derive(Properties, PartialEq)]
pub struct BuilderProps {
    pub draft: Draft,
    /// The playground's run.
    pub current: Slide,
    pub on_close: Callback<()>,
}

#[component]
pub fn Builder(props: &BuilderProps) -> Html {
    let (route, draft) = (use_route(), &props.draft);
    let sequence = draft.sequence();
    let problem = use_state_eq(|| None::<String>);
    let replace = {
        let (draft, problem) = (draft.clone(), problem.clone());
        Callback::from(move |opened: Result<Sequence, String>| {
            problem.set(
                opened
                    .map(|opened| draft.discard(&|it| it.clone_from(&opened)))
                    .err(),
            );
        })
    };
    let on_open =
        replace.reform(|files: Vec<Opened>| files::read_one(&files, "sequence", Sequence::read));
    let copies = |source: &'static str| {
        replace.reform(move |_| Sequence::read(source.as_bytes()).map_err(|it| it.to_string()))
    };
    let set_title = {
        let draft = draft.clone();
        Callback::from(move |entry: Entry| {
            draft.edit(&|sequence| sequence.title.clone_from(&entry.text));
            Ok(())
        })
    };
    let current = props.current.clone();
    html! {
        <>
            if let Some(trouble) = draft.trouble() { <Notice>{trouble}</Notice> }
            if let Some(message) = &*problem { <Notice class="pinned-notice" on_dismiss={sets(&problem, None)}>{message}</Notice> }
            <div class="actions">
                <button type="button" disabled={draft.is_full()} onclick={does(draft, move |draft| draft.add(current.clone()))}>{Icon::Plus}{"Add the playground's run"}</button>
                <FileButton label="Open a sequence" {on_open} />
                for (number, (.., source)) in (1..).zip(READY) {
                    <button type="button" onclick={copies(source)}>{format!("Start from lecture {number}")}</button>
                }
                if draft.can_undo() { <button type="button" onclick={does(draft, Draft::undo)}>{"Undo"}</button> }
            </div>
            if sequence.slides.is_empty() {
                <p class="hint">{"Set up a run in the playground and add it here, then the next. Each becomes a slide: a question, the run, then the results."}</p>
            } else {
                <Field label="Title" is_text=true value={sequence.title.clone()} set={set_title} />
                <ol>for index in 0..sequence.slides.len() { {row(props, &route, index, &replace)} }</ol>
                {ways_out(draft, &route)}
            }
        </>
    }
}

fn row(
    props: &BuilderProps,
    route: &Route,
    index: usize,
    replace: &Callback<Result<Sequence, String>>,
) -> Html {
    let (draft, slides) = (&props.draft, &props.draft.sequence().slides);
    let (slide, number) = (&slides[index], index + 1);
    let swaps = |other: usize| {
        does(draft, move |draft| {
            draft.edit(&|sequence| {
                if other < sequence.slides.len() {
                    sequence.slides.swap(index, other);
                }
            });
        })
    };
    let remove = does(draft, move |draft| {
        draft.discard(&|it| drop(it.slides.remove(index)))
    });
    let load = {
        let (route, slide) = (route.clone(), slide.clone());
        props.on_close.reform(move |_| {
            route.act(Action::OpenRuns {
                scenario: slide.scenario.clone().into(),
                pinned: slide.pinned.clone().map(Into::into),
            });
        })
    };
    let replaced = Slide {
        scenario: props.current.scenario.clone(),
        pinned: props.current.pinned.clone(),
        ..slide.clone()
    };
    let is_current = replaced == *slide;
    let replace = replace.reform({
        let draft = draft.clone();
        move |_| {
            let unfit = |cause| {
                format!("Slide {number}'s answer doesn't fit that run, so change it first. {cause}")
            };
            replaced.check_answer().map_err(unfit)?;
            let mut sequence = draft.sequence().clone();
            sequence.slides[index] = replaced.clone();
            Ok(sequence)
        }
    });
    let views: Vec<Choice> = VIEWS.iter().map(|name| Choice::new(*name, *name)).collect();
    html! {
        <li class="card">
            <header>
                <span class="badge">{number}</span>
                <p class="hint">{setup(&slide.scenario).join(". ")}</p>
                {Icon::Up.button(format!("Move slide {number} up"), swaps(index.saturating_sub(1)))}
                {Icon::Down.button(format!("Move slide {number} down"), swaps(index + 1))}
                {Icon::Close.button(format!("Remove slide {number}"), remove)}
            </header>
            <Field label="Question" is_text=true value={slide.question.clone()} placeholder="What will happen?"
                set={setter(draft, index, |slide, text| slide.question = text)} />
            <Field label="Answer" is_text=true value={slide.answer.clone()} placeholder="The run's own summary. Yours can quote {total} or {fit}."
                set={setter(draft, index, |slide, text| slide.answer = text)} />
            <div class="actions">
                <Select label="End on" choices={views} value={slide.view()} set={setter(draft, index, |slide, text| slide.view = Some(text))} />
                <button type="button" class="link" onclick={load}>{"Load into the playground"}</button>
                if !is_current { <button type="button" class="link" onclick={replace}>{"Replace by the playground's run"}</button> }
            </div>
        </li>
    }
}

fn ways_out(draft: &Draft, route: &Route) -> Html {
    let file = draft.sequence().to_toml();
    let show = Show::Packed(link::pack(file.as_bytes()));
    let address = address::of(&Place::default().framed(Frame::Presenting {
        show: show.clone(),
        slide: None,
    }));
    let name = match draft.sequence().title.trim() {
        "" => files::name("sequence", "toml"),
        title => files::name(title, "toml"),
    };
    let route = route.clone();
    html! {
        <footer>
            <CopyField label="A link that holds the whole sequence" text={address} />
            <button type="button" onclick={move |_| files::save(&name, "text/plain", file.as_bytes())}>{"Save as a file"}</button>
            <button type="button" class="primary" onclick={move |_| start(&route, show.clone())}>{"Present it"}</button>
        </footer>
    }
}

fn setter(draft: &Draft, index: usize, set: fn(&mut Slide, String)) -> Setter {
    let draft = draft.clone();
    Callback::from(move |entry: Entry| {
        let before = &draft.sequence().slides[index];
        let mut slide = before.clone();
        set(&mut slide, entry.text);
        if slide.answer != before.answer {
            slide.check_answer()?;
        }
        draft.edit(&|sequence| sequence.slides[index].clone_from(&slide));
        Ok(())
    })
}

fn does(draft: &Draft, action: impl Fn(&Draft) + 'static) -> Callback<MouseEvent> {
    let draft = draft.clone();
    Callback::from(move |_| action(&draft))
}
