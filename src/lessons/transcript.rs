//! What was typed at the MPS console, and what it printed.

use blockwave_course::lesson::Session;
use blockwave_sim::console::Console;
use yew::prelude::*;

/// While hidden, the last line's output is left for the student to predict.
pub fn view(session: &Session, is_hidden: bool) -> Html {
    let Ok(mut console) = Console::new(&session.program.gpu) else {
        return Html::default();
    };
    let exchange = |(index, line): (usize, &String)| {
        let printed = match console.run(line).lines {
            _ if is_hidden && index + 1 == session.lines.len() => vec!["?".to_owned()],
            printed => printed,
        };
        html! {
            <>
                <kbd>{line}</kbd>
                for line in printed { <samp>{line}</samp> }
            </>
        }
    };
    let exchanges: Html = session.lines.iter().enumerate().map(exchange).collect();
    html!(<pre class="lesson-transcript">{exchanges}</pre>)
}
