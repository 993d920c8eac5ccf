//! The MPS console: a terminal, commands to click, and a picture of who holds which limit.

mod chain;
mod dialog;
mod suggestions;
mod terminal;

use std::rc::Rc;

use blockwave_sim::console::{Console, Reply};
use blockwave_sim::scenario::GpuSpec;
use yew::prelude::*;

pub use self::dialog::ConsoleDialog;
use self::terminal::Terminal;

/// Every line is replayed on each change, so a paste of thousands is cut short.
const MOST_LINES: usize = 1000;

#[derive(Properties, PartialEq)]
pub struct MpsConsoleProps {
    pub gpu: GpuSpec,
    /// Lines that have already run when it opens.
    #[prop_or_default]
    pub script: Vec<String>,
    /// Is told after each entry that launched a client, and after starting again.
    #[prop_or_default]
    pub on_launch: Callback<Console>,
    /// Goes below, and is made from the console as it is on screen.
    #[prop_or_default]
    pub footer: Option<Callback<Console, Html>>,
}

/// What some lines did. Only the lines are state, so a change of GPU replays them on the new one.
#[derive(PartialEq)]
struct Session {
    console: Console,
    exchanges: Vec<(String, Reply)>,
}

#[component]
pub fn MpsConsole(props: &MpsConsoleProps) -> Html {
    let lines = use_state(|| props.script.clone());
    let session = use_memo((props.gpu.clone(), (*lines).clone()), |(gpu, lines)| {
        Session::replay(gpu, lines).map(Rc::new)
    });
    let Some(session) = &*session else {
        return Html::default();
    };
    let on_enter = {
        let (lines, session, on_launch) = (lines.clone(), session.clone(), props.on_launch.clone());
        Callback::from(move |text: String| {
            let entered = text.lines().map(str::trim).filter(|line| !line.is_empty());
            let room = MOST_LINES.saturating_sub(lines.len());
            let entered: Vec<String> = entered.take(room).map(str::to_owned).collect();
            let mut console = session.console.clone();
            let launches = entered.iter().filter(|line| console.run(line).launched);
            if launches.count() > 0 {
                on_launch.emit(console);
            }
            lines.set([&lines[..], &entered].concat());
        })
    };
    let restart = {
        let (lines, on_launch) = (lines.clone(), props.on_launch.clone());
        let (gpu, script) = (props.gpu.clone(), props.script.clone());
        move |_| {
            if let Some(first) = Session::replay(&gpu, &script) {
                on_launch.emit(first.console);
            }
            lines.set(script.clone());
        }
    };
    html! {
        <>
            <div class="console">
                {chain::view(&session.console)}
                <div class="console-panes">
                    <Terminal session={session.clone()} on_enter={on_enter.clone()} on_restart={restart}
                        is_full={lines.len() >= MOST_LINES} />
                    {suggestions::view(&session.console, &on_enter)}
                </div>
            </div>
            if let Some(footer) = &props.footer { {footer.emit(session.console.clone())} }
        </>
    }
}

impl Session {
    fn replay(gpu: &GpuSpec, lines: &[String]) -> Option<Self> {
        let mut console = Console::new(gpu).ok()?;
        let exchanges = lines.iter().map(|line| (line.clone(), console.run(line)));
        let exchanges = exchanges.collect();
        Some(Self { console, exchanges })
    }
}
