//! The hardware's scheduler, and the two ways in which a kernel can lean on it.

use blockwave_sim::occupancy::occupancy;
use blockwave_sim::scenario::{FlagWait, ItemSchedule, Items, Scheduler};
use yew::prelude::*;

use super::{field, hint, picked};
use crate::playground::editor::Editor;
use crate::ui::{Choice, Select, Switch, parse};

const SCHEDULERS: [Option<Scheduler>; 4] = [
    None,
    Some(Scheduler::Dynamic),
    Some(Scheduler::Batch),
    Some(Scheduler::BatchPerTpc),
];
const SCHEDULES: [Option<ItemSchedule>; 5] = [
    None,
    Some(ItemSchedule::BlockPerItem),
    Some(ItemSchedule::Stride),
    Some(ItemSchedule::Atomic),
    Some(ItemSchedule::PerSm),
];

pub fn view(editor: &Editor) -> Html {
    let own = editor.gpu.scheduler();
    let label = |scheduler: Option<Scheduler>| {
        scheduler.map_or_else(
            || format!("The GPU's own ({})", own.label().to_lowercase()),
            |scheduler| scheduler.label().to_owned(),
        )
    };
    let choices: Vec<Choice> = SCHEDULERS
        .iter()
        .enumerate()
        .map(|(index, scheduler)| Choice::new(index.to_string(), label(*scheduler)))
        .collect();
    let current = SCHEDULERS
        .iter()
        .position(|scheduler| *scheduler == editor.scenario.scheduler)
        .unwrap_or(0);
    let set = editor.set(|scenario, text| {
        picked(&SCHEDULERS, text).map(|scheduler| scenario.scheduler = scheduler)
    });
    let kernel = editor.kernel();
    html! {
        <>
            <Select label="Block scheduler" {choices} value={current.to_string()} {set} />
            {hint(match editor.scenario.scheduler.unwrap_or(own) {
                Scheduler::Dynamic => "The GPU refills a slot as soon as its block ends. Every GPU since Fermi (2010) does this.",
                Scheduler::Batch => "The GPU deals a batch of blocks to its TPCs (texture processing clusters, which are groups of SMs). Then it waits for all of those blocks to end. GPUs before Fermi did this.",
                Scheduler::BatchPerTpc => "Each TPC (texture processing cluster, a group of SMs) waits only for its own batch. This theory of old GPUs was refuted.",
            })}
            if kernel.work.is_some() {
                {hint("Work items and waiting on a flag need blocks with a set time.")}
            } else {
                {items(editor)}
                if kernel.items.is_none() { {flag(editor)} }
            }
        </>
    }
}

fn items(editor: &Editor) -> Html {
    let kernel = editor.kernel();
    let label = |schedule: &Option<ItemSchedule>| schedule.map_or("None", ItemSchedule::label);
    let choices: Vec<Choice> = SCHEDULES
        .iter()
        .enumerate()
        .map(|(index, schedule)| Choice::new(index.to_string(), label(schedule)))
        .collect();
    let current = SCHEDULES
        .iter()
        .position(|schedule| *schedule == kernel.items.map(|items| items.schedule))
        .unwrap_or(0);
    let count = kernel
        .items
        .map(|items| items.count)
        .or(kernel.grid().map(|grid| grid.count()))
        .unwrap_or(1);
    let fit = occupancy(&editor.gpu, &kernel.needs(), editor.scenario.arithmetic).blocks_per_sm;
    let one_wave = u64::from(
        fit * editor
            .gpu
            .mps_sm_count(editor.process().mps_percent.unwrap_or(100.0)),
    )
    .max(1);
    let set = editor.set_kernel(move |kernel, text| {
        let schedule = picked(&SCHEDULES, text)?;
        kernel.set_items(schedule.map(|schedule| Items { count, schedule }));
        // Blocks that loop over items are launched to fill the GPU just once.
        let loops = schedule.is_some_and(|schedule| schedule != ItemSchedule::BlockPerItem);
        kernel.set_blocks(if loops { one_wave } else { count }.into());
        Ok(())
    });
    html! {
        <>
            <Select label="Work items" {choices} value={current.to_string()} {set} />
            if let Some(items) = kernel.items {
                {field("Items", items.count, "", editor.set_kernel(move |kernel, text| {
                    parse::whole(text, 1..=u64::from(u32::MAX)).map(|count| kernel.set_items(Some(Items { count, ..items })))
                }))}
            }
        </>
    }
}

fn flag(editor: &Editor) -> Html {
    let kernel = editor.kernel();
    let blocks = kernel.grid().map_or(1, |grid| grid.count()).max(1);
    let mut switched = (*editor.scenario).clone();
    switched.kernels[editor.index].wait = kernel.wait.is_none().then_some(FlagWait {
        blocks: 1,
        for_block: blocks - 1,
    });
    html! {
        <>
            <Switch label="Blocks wait on a flag" is_on={kernel.wait.is_some()} on_switch={editor.opens(switched)} />
            if let Some(wait) = kernel.wait {
                {field("How many wait", wait.blocks, "", editor.set_kernel(move |kernel, text| {
                    parse::whole(text, 1..=blocks).map(|blocks| kernel.wait = Some(FlagWait { blocks, ..wait }))
                }))}
                {field("Block that sets it", wait.for_block, "", editor.set_kernel(move |kernel, text| {
                    parse::whole(text, 0..=blocks - 1).map(|for_block| kernel.wait = Some(FlagWait { for_block, ..wait }))
                }))}
                {hint("The first blocks wait in a loop, and keep their slots. They go on when the block that sets the flag starts.")}
            }
        </>
    }
}
