//! The frame around every tab.

use yew::prelude::*;

use crate::embed::Embedded;
use crate::exercises::ExercisesTab;
use crate::hardware::HardwareTab;
use crate::lessons::LessonsTab;
use crate::playground::PlaygroundTab;
use crate::present::Presentation;
use crate::route::{Route, Step, use_address};
use crate::ui::{Icon, Notice, Pictures, Theme, ThemeSwitch, use_theme};

struct Tab {
    /// Its `tab` key in a link. The first tab has none.
    id: &'static str,
    name: &'static str,
    /// A `.toolbar`, if it has one, and a `main`.
    view: fn() -> Html,
}

const TABS: &[Tab] = &[
    Tab {
        id: "",
        name: "Playground",
        view: || html!(<PlaygroundTab />),
    },
    Tab {
        id: "lessons",
        name: "Lessons",
        view: || html!(<LessonsTab />),
    },
    Tab {
        id: "exercises",
        name: "Exercises",
        view: || html!(<ExercisesTab />),
    },
    Tab {
        id: "hardware",
        name: "Real hardware",
        view: || html!(<HardwareTab />),
    },
];

#[component]
pub fn App() -> Html {
    let route = use_address();
    let theme = use_theme();
    let pictures = use_memo((), |()| Pictures::default());
    let wanted = route.page("tab").unwrap_or_default();
    let known = TABS.iter().find(|tab| tab.id == wanted);
    let current = known.unwrap_or(&TABS[0]);
    let problem = route.problem().map(str::to_owned).or_else(|| {
        known
            .is_none()
            .then(|| format!("There is no tab called “{wanted}”."))
    });
    let dismiss = {
        let (route, is_known) = (route.clone(), known.is_some());
        move |()| {
            route.change(Step::Replace, |link| {
                link.page.retain(|key, _| is_known || key != "tab")
            })
        }
    };
    use_effect_with(current.name, |name| {
        gloo::utils::document().set_title(&format!("{name} · Blockwave"))
    });
    let alone = match (route.page("present"), route.page("embed")) {
        (Some(_), _) => Some(html!(<Presentation />)),
        (_, Some(_)) => Some(html!(<Embedded />)),
        _ => None,
    };
    html! {
        <ContextProvider<Route> context={route.clone()}>
        <ContextProvider<Theme> context={theme}>
        <ContextProvider<Pictures> context={(*pictures).clone()}>
            if alone.is_none() {
                <header class="masthead">
                    <h1>{Icon::Logo}{"Blockwave"}</h1>
                    <nav aria-label="Sections">
                        for tab in TABS { {tab_link(&route, tab, tab.id == current.id)} }
                    </nav>
                    <ThemeSwitch />
                </header>
            }
            if let Some(problem) = problem {
                <Notice class="link-problem" on_dismiss={dismiss}>
                    <strong>{"This link can't be opened. "}</strong>{problem}
                </Notice>
            }
            {alone.unwrap_or_else(current.view)}
        </ContextProvider<Pictures>>
        </ContextProvider<Theme>>
        </ContextProvider<Route>>
    }
}

fn tab_link(route: &Route, tab: &Tab, is_current: bool) -> Html {
    let href = if tab.id.is_empty() {
        route.href(&[])
    } else {
        route.href(&[("tab", tab.id)])
    };
    html!(<a {href} aria-current={is_current.then_some("page")}>{tab.name}</a>)
}
