//! Why so many blocks fit on an SM: each limit, with its working.

use blockwave_sim::occupancy::{Limit, occupancy, suggest, working};
use blockwave_sim::scenario::Arithmetic;
use blockwave_sim::text::{count, percent, plural};
use yew::prelude::*;

use crate::playground::editor::Editor;
use crate::ui::{bar, section};

/// `ending` goes beneath the working.
pub fn view(editor: &Editor, ending: Html) -> Html {
    let (gpu, needs, arithmetic) = (
        &*editor.gpu,
        editor.kernel().needs(),
        editor.scenario.arithmetic,
    );
    if !(1..=gpu.limits.threads_per_block).contains(&needs.threads) {
        return Html::default();
    }
    let fit = occupancy(gpu, &needs, arithmetic);
    let other_way = if arithmetic == Arithmetic::Hardware {
        Arithmetic::Textbook
    } else {
        Arithmetic::Hardware
    };
    let other = occupancy(gpu, &needs, other_way);
    let limiters = fit.limiters();
    let longest = fit
        .limits
        .iter()
        .map(|limit| limit.blocks)
        .max()
        .unwrap_or(1)
        .min(gpu.limits.blocks_per_sm * 2)
        .max(1);
    let row = |limit: &Limit| {
        bar(
            limit.resource.label(),
            f64::from(limit.blocks) / f64::from(longest),
            count(limit.blocks),
            limiters.contains(&limit.resource),
        )
    };
    let workings = |resources: &mut dyn Iterator<Item = _>, arithmetic| {
        resources
            .map(|resource| working(gpu, &needs, arithmetic, resource))
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut slack = fit
        .limits
        .iter()
        .map(|limit| limit.resource)
        .filter(|resource| !limiters.contains(resource));
    let heading = match fit.blocks_per_sm {
        0 => "Why does none fit?".to_owned(),
        1 => "Why does 1 fit?".to_owned(),
        blocks => format!("Why do {blocks} fit?"),
    };
    let body = html! {
        <div data-control="fit">
            <p class="hint">{"Each bar shows how many blocks one limit allows on an SM. The shortest decides."}</p>
            {for fit.limits.iter().map(row)}
            <p class="hint">
                if limiters.len() > 1 { {format!("{} limits allow the same number, so raising just one of them gains nothing. ", limiters.len())} }
                {workings(&mut limiters.iter().copied(), arithmetic)}
                {format!(" Occupancy is {} × {} ÷ {} = {}.", plural(fit.blocks_per_sm, "block"), plural(fit.warps_per_block, "warp"), gpu.limits.warps_per_sm(), percent(fit.share))}
            </p>
            if other.blocks_per_sm != fit.blocks_per_sm {
                <p class="aside-note">
                    <strong>{match other_way {
                        Arithmetic::Textbook => format!("A textbook says {}, but real hardware fits {}. ", other.blocks_per_sm, fit.blocks_per_sm),
                        Arithmetic::Hardware => format!("A textbook says {}, but real hardware fits {}. ", fit.blocks_per_sm, other.blocks_per_sm),
                    }}</strong>
                    {workings(&mut other.limiters().into_iter(), other_way)}
                </p>
            }
            <details>
                <summary>{"How the other limits are worked out"}</summary>
                <p class="hint">{workings(&mut slack, arithmetic)}</p>
                <p class="hint">{"A warp is 32 threads that an SM schedules as a group. Occupancy is the share of an SM's room for warps that is filled."}</p>
            </details>
            {ending}
        </div>
    };
    section(heading, body)
}

pub fn suggestion(editor: &Editor) -> Html {
    let Some(suggestion) = suggest(&editor.gpu, &editor.kernel().needs()) else {
        return Html::default();
    };
    let mut suggested = (*editor.scenario).clone();
    suggested.kernels[editor.index].set_threads(u64::from(suggestion.block_size).into(), true);
    html! {
        <p class="hint" data-control="suggestion">
            {"CUDA's occupancy API suggests "}
            <button type="button" class="link" onclick={editor.opens(suggested)}>{plural(suggestion.block_size, "thread")}</button>
            {format!(" and a grid of at least {}.", count(suggestion.min_grid))}
        </p>
    }
}
