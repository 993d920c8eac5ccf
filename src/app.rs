//! The frame around every tab.

use std::mem::discriminant;

use blockwave_formats::examples::Example;
use blockwave_state::Action;
use blockwave_state::place::{Exercises, Frame, Lessons, Tab};
use yew::prelude::*;

use crate::code::CodeTab;
use crate::embed::Embedded;
use crate::exercises::ExercisesTab;
use crate::hardware::{HardwareTab, OwnRecordings, kept_recordings};
use crate::lessons::LessonsTab;
use crate::playground::PlaygroundTab;
use crate::present::{Presentation, use_present_menu};
use crate::route::{Route, Router, use_route};
use crate::ui::blocked::WayAround;
use crate::ui::{Icon, Notice, Pictures, Theme, ThemeSwitch, use_theme};

#[component]
pub fn App() -> Html {
    let theme = use_theme();
    let pictures = use_memo((), |()| Pictures::default());
    html! {
        <ContextProvider<Theme> context={theme}>
        <ContextProvider<Pictures> context={(*pictures).clone()}>
            <Router><Page /></Router>
            <WayAround />
        </ContextProvider<Pictures>>
        </ContextProvider<Theme>>
    }
}

#[component]
fn Page() -> Html {
    let route = use_route();
    let place = &route.place;
    use_effect_with(name(&place.tab), |name| {
        gloo::utils::document().set_title(&format!("{name} · Blockwave"))
    });
    let own_recordings = use_state(kept_recordings);
    let body = match &place.frame {
        Frame::Tabs => tab_view(&place.tab, own_recordings),
        Frame::Embedded => html!(<Embedded />),
        Frame::Presenting { show, slide } => {
            html!(<Presentation show={show.clone()} slide={slide.unwrap_or(0)} />)
        }
    };
    html! {
        <>
            if place.frame == Frame::Tabs { {masthead(&route)} }
            if let Some(problem) = &route.problem {
                <Notice class="link-problem" on_dismiss={route.does(Action::DismissProblem)}>
                    <strong>{"This link can't be opened. "}</strong>{problem}
                </Notice>
            }
            {body}
        </>
    }
}

fn masthead(route: &Route) -> Html {
    let tabs = [
        Tab::default(),
        Tab::Code { project: None },
        Tab::Lessons(Lessons::default()),
        Tab::Exercises(Exercises::default()),
        Tab::Hardware { recording: None },
    ];
    let link = |tab: Tab| {
        let is_current = discriminant(&tab) == discriminant(&route.place.tab);
        let name = name(&tab);
        html!(<a href={route.href(tab)} aria-current={is_current.then_some("page")}>{name}</a>)
    };
    html! {
        <header class="masthead">
            <h1>{Icon::Logo}{"Blockwave"}</h1>
            <nav aria-label="Sections">{for tabs.map(link)}</nav>
            <ThemeSwitch />
        </header>
    }
}

fn name(tab: &Tab) -> &'static str {
    match tab {
        Tab::Playground { .. } => "Playground",
        Tab::Code { .. } => "Code",
        Tab::Lessons(_) => "Lessons",
        Tab::Exercises(_) => "Exercises",
        Tab::Hardware { .. } => "Real hardware",
    }
}

/// A `.toolbar` and a `main`.
fn tab_view(tab: &Tab, own: UseStateHandle<OwnRecordings>) -> Html {
    match tab.clone() {
        Tab::Playground { example } => {
            html!(<PresentablePlayground {example} />)
        }
        Tab::Code { .. } => html!(<CodeTab />),
        Tab::Lessons(at) => html!(<LessonsTab {at} />),
        Tab::Exercises(at) => html!(<ExercisesTab {at} />),
        Tab::Hardware { recording } => html!(<HardwareTab {recording} {own} />),
    }
}

#[derive(Properties, PartialEq)]
struct PresentableProps {
    example: Option<&'static Example>,
}

/// Joins the two, since presenting is built on the playground and not the other way round.
#[component]
fn PresentablePlayground(props: &PresentableProps) -> Html {
    let (present_items, present_dialog) = use_present_menu();
    html!(<PlaygroundTab example={props.example} {present_items} {present_dialog} />)
}
