//! What a block asks of an SM besides warps.

use blockwave_sim::scenario::Arithmetic;
use yew::prelude::*;

use super::{hint, optional_field};
use crate::playground::editor::Editor;
use crate::ui::{Field, Switch, parse};

pub fn view(editor: &Editor) -> Html {
    let set_barriers =
        editor.set_kernel(|kernel, text| count(text).map(|barriers| kernel.barriers = barriers));
    html! {
        <>
            {registers(editor)}
            {shared_bytes(editor)}
            if editor.gpu.limits.barriers_per_sm.is_some() { {optional_field("Barriers per block", editor.kernel().barriers, 1, set_barriers)} }
            {hint("Compile with -Xptxas -v to see what your kernel uses. You can type shared memory as 12 KiB.")}
            {arithmetic(editor)}
        </>
    }
}

pub fn registers(editor: &Editor) -> Html {
    let kernel = editor.kernel();
    let own = kernel.work.as_ref().and_then(|work| work.registers());
    let set = editor.set_kernel(|kernel, text| count(text).map(|it| kernel.registers = it));
    optional_field(
        "Registers per thread",
        kernel.registers,
        own.map_or("few".to_owned(), |own| own.to_string()),
        set,
    )
}

pub fn shared_bytes(editor: &Editor) -> Html {
    let set = editor
        .set_kernel(|kernel, text| parse::bytes(text).map(|bytes| kernel.shared_bytes = bytes));
    html!(<Field label="Shared bytes per block" value={editor.kernel().shared_bytes.to_string()} {set} has_letters=true />)
}

pub fn arithmetic(editor: &Editor) -> Html {
    let is_textbook = editor.scenario.arithmetic == Arithmetic::Textbook;
    let mut switched = (*editor.scenario).clone();
    switched.arithmetic = if is_textbook {
        Arithmetic::Hardware
    } else {
        Arithmetic::Textbook
    };
    html! {
        <>
            <Switch label="Textbook arithmetic" is_on={is_textbook} on_switch={editor.opens(switched)} />
            {hint("A book divides what an SM has by what a block asks for. Real hardware first rounds the request up.")}
        </>
    }
}

fn count(text: &str) -> Result<Option<u32>, String> {
    parse::optional(text, |text| parse::whole(text, 1..=u32::from(u16::MAX)))
}
