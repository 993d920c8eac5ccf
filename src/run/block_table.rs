//! Every block in words, a page at a time.

use blockwave_sim::{BlockId, PS_PER_US, Ps, Trace, text};
use web_sys::Element;
use yew::prelude::*;

use super::props::RunProps;
use super::selection::Selection;
use crate::ui::{Entry, Field, Icon, parse, sets};

const PAGE: u64 = 50;

#[component]
pub(super) fn BlockTable(props: &RunProps) -> Html {
    let trace: &Trace = &props.run;
    let page = use_state_eq(|| 0);
    use_effect_with(
        props.selection.block.map(|id| position(trace, id) / PAGE),
        {
            let page = page.clone();
            move |wanted| wanted.map_or((), |wanted| page.set(wanted))
        },
    );
    let total: u64 = trace
        .kernels()
        .iter()
        .map(|kernel| kernel.grid.count())
        .sum();
    let last_page = total.saturating_sub(1) / PAGE;
    let current = (*page).min(last_page);
    let scroller = use_node_ref();
    use_effect_with((props.selection.block, current), {
        let scroller = scroller.clone();
        move |_| scroller.cast().as_ref().map_or((), scroll_to_selected)
    });
    let rows = current * PAGE..((current + 1) * PAGE).min(total);
    let has_kernels = trace.kernels().len() > 1;
    let find = {
        let (selection, on_select) = (props.selection, props.on_select.clone());
        let kernel = selection.block.map_or(0, |id| id.kernel);
        let last = trace.kernels()[kernel].grid.count() - 1;
        move |entry: Entry| {
            let index = parse::optional(&entry.text, |text| parse::whole(text, 0..=last))?;
            on_select.emit(Selection {
                block: index.map(|index| BlockId { kernel, index }),
                ..selection
            });
            Ok(())
        }
    };
    html! {
        <>
            <div ref={scroller} class="table-scroll" role="region" aria-label={props.picture_name("Table of blocks")} tabindex="0">
                <table>
                    <thead><tr>
                        if has_kernels { <th scope="col">{"Kernel"}</th> }
                        for heading in ["Block", "SM", "Waited (µs)", "Start (µs)", "End (µs)"] { <th scope="col">{heading}</th> }
                    </tr></thead>
                    <tbody>{for rows.clone().filter_map(|position| block_at(trace, position)).map(|id| row(props, id, has_kernels))}</tbody>
                </table>
            </div>
            <div class="pager">
                <Field label="Find block" value={props.selection.block.map(|id| id.index.to_string()).unwrap_or_default()} set={find} />
                <span>{format!("{} to {} of {}", text::count(rows.start + 1), text::count(rows.end), text::count(total))}</span>
                {Icon::Left.button("Previous page", sets(&page, current.saturating_sub(1)))}
                {Icon::Right.button("Next page", sets(&page, (current + 1).min(last_page)))}
            </div>
        </>
    }
}

/// Moves only the table: the page stays where it is.
fn scroll_to_selected(scroller: &Element) {
    let Ok(Some(row)) = scroller.query_selector("[aria-current]") else {
        return scroller.set_scroll_top(0);
    };
    let (frame, row) = (
        scroller.get_bounding_client_rect(),
        row.get_bounding_client_rect(),
    );
    // The headings stay at the top, and cover one row.
    if row.top() < frame.top() + row.height() || row.bottom() > frame.bottom() {
        scroller.scroll_by_with_x_and_y(0.0, row.bottom() - frame.top() - frame.height() / 2.0);
    }
}

fn row(props: &RunProps, id: BlockId, has_kernels: bool) -> Html {
    let kernel = &props.run.kernels()[id.kernel];
    let us = |time_ps: Ps| text::decimal(time_ps as f64 / PS_PER_US as f64, 3);
    let cells = match props.run.block(id) {
        Some(run) => [
            run.sm.to_string(),
            us(run.start_ps.saturating_sub(kernel.launch_ps)),
            us(run.start_ps),
            if run.finished {
                us(run.end_ps)
            } else {
                "never".to_owned()
            },
        ],
        None => ["none", "for ever", "never", "never"].map(str::to_owned),
    };
    let selection = props.selection;
    html! {
        <tr aria-current={(selection.block == Some(id)).then_some("true")} onclick={props.on_select.reform(move |_| selection.with_block(id))}>
            if has_kernels { <td>{&kernel.name}</td> }
            <th scope="row"><button type="button" class="link" aria-label={format!("Block {}", id.index)}>{id.index}</button></th>
            for cell in cells { <td>{cell}</td> }
        </tr>
    }
}

fn position(trace: &Trace, id: BlockId) -> u64 {
    trace.kernels()[..id.kernel]
        .iter()
        .map(|kernel| kernel.grid.count())
        .sum::<u64>()
        + id.index
}

fn block_at(trace: &Trace, position: u64) -> Option<BlockId> {
    let mut index = position;
    for (kernel, run) in trace.kernels().iter().enumerate() {
        match index.checked_sub(run.grid.count()) {
            Some(rest) => index = rest,
            None => return Some(BlockId { kernel, index }),
        }
    }
    None
}
