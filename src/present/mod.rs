//! Present mode: one run or a sequence, large, stepped with a clicker, and hidden until revealed.

mod builder;
mod draft;
mod keys;
mod menu;
mod slide;

use std::rc::Rc;

use blockwave_course::sequence::{READY, Sequence, Slide};
use blockwave_formats::link::{self, Link};
use gloo::utils::{document, document_element};
use yew::prelude::*;

use self::keys::{Command, use_keys};
pub use self::menu::PresentMenu;
use self::slide::SlideView;
use crate::route::{Route, Step, use_route};
use crate::ui::{Icon, Notice, ThemeSwitch};

/// Holds [`THIS_RUN`], a ready sequence's id, or a whole sequence, packed.
const PRESENT_KEY: &str = "present";
const THIS_RUN: &str = "run";
const SLIDE_KEY: &str = "slide";

/// How far a slide has been revealed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Question,
    Playing,
    Results,
}

/// Where the lecturer is, and what they have switched on.
#[derive(Clone, Copy, Default, PartialEq)]
struct Desk {
    slide: usize,
    phase: Phase,
    /// The results show the chip in place of the slide's chart, or the other way round.
    is_flipped: bool,
    has_knobs: bool,
    is_blank: bool,
}

#[component]
pub fn Presentation() -> Html {
    let route = use_route();
    let mut source = route.link().clone();
    source.page.remove(SLIDE_KEY);
    let sequence = use_memo(source, |link| open(link).map(Rc::new));
    use_effect_with((), |()| || set_full_screen(false));
    match &*sequence {
        Ok(sequence) => {
            let key = route.page(PRESENT_KEY).unwrap_or_default();
            html!(<div class="contents"><Walk {key} sequence={sequence.clone()} /></div>)
        }
        Err(message) => html! {
            <main class="lesson-pages">
                <Notice><strong>{"This sequence can't be opened. "}</strong>{message}</Notice>
                <a href={route.href(&[])}>{"Go to the playground"}</a>
            </main>
        },
    }
}

#[derive(Properties, PartialEq)]
struct WalkProps {
    sequence: Rc<Sequence>,
}

#[component]
fn Walk(WalkProps { sequence }: &WalkProps) -> Html {
    let (route, slides) = (use_route(), sequence.slides.len());
    // Presses can come faster than renders, so each works on this cell and not on what was drawn.
    let (state, redraw) = (use_mut_ref(Desk::default), use_force_update());
    use_memo(route.position(SLIDE_KEY).min(slides - 1), |&linked| {
        state.replace_with(|desk| match desk.slide == linked {
            true => *desk,
            false => desk.at(linked, Phase::Question),
        });
    });
    let desk = *state.borrow();
    let index = desk.slide;
    let on_command = Callback::from(move |command| match command {
        Command::Exit => route.change(Step::New, |link| link.page.clear()),
        Command::FullScreen => set_full_screen(document().fullscreen_element().is_none()),
        _ => {
            let next = state.borrow().after(command, slides);
            state.replace(next);
            redraw.force_update();
            route.set_position(Step::Replace, SLIDE_KEY, next.slide);
        }
    });
    use_keys(on_command.clone());
    let does = |command: Command| on_command.reform(move |_: MouseEvent| command);
    let is_over = desk.after(Command::Next, slides) == desk;
    let next = match desk.phase {
        Phase::Question => "Run it",
        Phase::Playing => "Show results",
        Phase::Results if is_over => "The end",
        Phase::Results => "Next question",
    };
    let shows_chip = desk.phase != Phase::Results
        || (sequence.slides[index].view() == "Chip") != desk.is_flipped;
    html! {
        <div class={classes!("present", desk.has_knobs.then_some("with-knobs"), desk.is_blank.then_some("blank"))}>
            <SlideView key={index} slide={sequence.slides[index].clone()} phase={desk.phase} {shows_chip} />
            <footer key="footer">
                <button type="button" title="Escape" onclick={does(Command::Exit)}>{"Exit"}</button>
                <button type="button" title="F" onclick={does(Command::FullScreen)}>{"Full screen"}</button>
                <button type="button" title="K" aria-pressed={desk.has_knobs.to_string()} onclick={does(Command::Knobs)}>{"Knobs"}</button>
                if desk.phase == Phase::Results {
                    <button type="button" title="C" onclick={does(Command::Flip)}>{if shows_chip { "Chart" } else { "Chip" }}</button>
                }
                <ThemeSwitch />
                <span class="hint">if slides > 1 { {format!("{}  {} of {slides}", sequence.title, index + 1)} }</span>
                {Icon::Left.button("Back", does(Command::Back))}
                <button type="button" class="primary next" title="Page Down or Right" aria-disabled={is_over.to_string()} onclick={does(Command::Next)}>{next}{Icon::Right}</button>
            </footer>
        </div>
    }
}

impl Desk {
    fn at(self, slide: usize, phase: Phase) -> Self {
        Self {
            slide,
            phase,
            is_flipped: false,
            ..self
        }
    }

    fn after(self, command: Command, slides: usize) -> Self {
        let slide = self.slide;
        match (command, self.phase) {
            // Any key brings a blank screen back, without giving more away.
            _ if self.is_blank => Self {
                is_blank: false,
                ..self
            },
            (Command::Blank, _) => Self {
                is_blank: true,
                ..self
            },
            (Command::Knobs, _) => Self {
                has_knobs: !self.has_knobs,
                ..self
            },
            (Command::Flip, Phase::Results) => Self {
                is_flipped: !self.is_flipped,
                ..self
            },
            (Command::Next, Phase::Question) | (Command::Back, Phase::Results) => {
                self.at(slide, Phase::Playing)
            }
            (Command::Next, Phase::Playing) => self.at(slide, Phase::Results),
            (Command::Next, Phase::Results) | (Command::NextSlide, _) if slide + 1 < slides => {
                self.at(slide + 1, Phase::Question)
            }
            (Command::Back, Phase::Playing) | (Command::Hide, _) => self.at(slide, Phase::Question),
            (Command::Back, Phase::Question) if slide > 0 => self.at(slide - 1, Phase::Results),
            (Command::PreviousSlide, _) => self.at(slide.saturating_sub(1), Phase::Question),
            (Command::First, _) => self.at(0, Phase::Question),
            _ => self,
        }
    }
}

fn open(link: &Link) -> Result<Sequence, String> {
    let named = link.page.get(PRESENT_KEY).map_or("", String::as_str);
    let source = match READY.iter().find(|(id, ..)| *id == named) {
        Some((.., source)) => Ok(source.as_bytes().to_vec()),
        None if matches!(named, THIS_RUN | "" | "1") => {
            return Ok(Sequence::of(vec![Slide {
                scenario: link.scenario.clone().unwrap_or_default(),
                pinned: link.pinned.clone(),
                ..Slide::default()
            }]));
        }
        None => link::unpack(named),
    };
    (source.and_then(|bytes| Sequence::read(&bytes))).map_err(|error| error.to_string())
}

/// Browsers grant full screen only during a click or a key press, so this is called from one.
fn start(route: &Route, what: &str) {
    set_full_screen(true);
    route.change(Step::New, |link| {
        link.page = [(PRESENT_KEY.to_owned(), what.to_owned())].into();
    });
}

fn set_full_screen(is_on: bool) {
    if is_on && document().fullscreen_enabled() {
        // Where it is refused, the presentation just fills the window.
        let _ = document_element().request_fullscreen();
    } else if document().fullscreen_element().is_some() {
        document().exit_fullscreen();
    }
}
