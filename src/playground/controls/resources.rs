//! What a block asks of an SM besides warps.

use blockwave_sim::scenario::Arithmetic;
use yew::prelude::*;

use super::{hint, optional_field};
use crate::playground::editor::Editor;
use crate::ui::{Field, Switch, parse};

pub fn view(editor: &Editor) -> Html {
    let kernel = editor.kernel();
    let own_registers = kernel.work.as_ref().and_then(|work| work.registers());
    let count =
        |text: &str| parse::optional(text, |text| parse::whole(text, 1..=u32::from(u16::MAX)));
    let set_registers = editor
        .set_kernel(move |kernel, text| count(text).map(|registers| kernel.registers = registers));
    let set_barriers = editor
        .set_kernel(move |kernel, text| count(text).map(|barriers| kernel.barriers = barriers));
    let set_shared = editor
        .set_kernel(|kernel, text| parse::bytes(text).map(|bytes| kernel.shared_bytes = bytes));
    let is_textbook = editor.scenario.arithmetic == Arithmetic::Textbook;
    let mut switched = (*editor.scenario).clone();
    switched.arithmetic = if is_textbook {
        Arithmetic::Hardware
    } else {
        Arithmetic::Textbook
    };
    html! {
        <>
            {optional_field("Registers per thread", kernel.registers, own_registers.map_or("few".to_owned(), |own| own.to_string()), set_registers)}
            <Field label="Shared bytes per block" value={kernel.shared_bytes.to_string()} set={set_shared} has_letters=true />
            if editor.gpu.limits.barriers_per_sm.is_some() { {optional_field("Barriers per block", kernel.barriers, 1, set_barriers)} }
            {hint("Compile with -Xptxas -v to see your kernel's. Shared memory may be typed as 12 KiB.")}
            <Switch label="Textbook arithmetic" is_on={is_textbook} on_switch={editor.opens(switched)} />
            {hint("Books divide the totals. Hardware first rounds each request up.")}
        </>
    }
}
