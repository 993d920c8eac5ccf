//! SMs that are reserved for a process, and blocks that start together in clusters.

use blockwave_gpu::clusters::LARGEST;
use blockwave_gpu::partitions::{Partition, green_sm_count, mig_sm_count};
use blockwave_scenario::{Way, set_cluster};
use blockwave_sim::scenario::Mig;
use yew::prelude::*;

use super::{hint, optional_field, picked};
use crate::playground::editor::Editor;
use crate::ui::{Choice, Select, parse};

const WAYS: [(Option<Way>, &str); 3] = [
    (None, "Nothing"),
    (Some(Way::Green), "Green contexts"),
    (Some(Way::Mig), "MIG"),
];

pub fn view(editor: &Editor) -> Html {
    let way = Some(Way::of(&editor.scenario)).filter(|way| way.reserves_sms());
    let choices: Vec<Choice> = WAYS
        .iter()
        .enumerate()
        .map(|(index, it)| Choice::new(index.to_string(), it.1))
        .collect();
    let value = WAYS
        .iter()
        .position(|it| it.0 == way)
        .unwrap_or(0)
        .to_string();
    let set = editor.set(|scenario, text| {
        picked(&WAYS, text)?
            .0
            .unwrap_or(Way::TimeSlice)
            .apply(scenario);
        scenario.sharing = None;
        Ok(())
    });
    let set_size = editor.set_kernel(|kernel, text| {
        let size = parse::optional(text, |text| parse::whole(text, 1..=LARGEST))?;
        set_cluster(kernel, size.unwrap_or(1));
        Ok(())
    });
    html! {
        <>
            <Select label="Reserve SMs by" {choices} {value} {set} />
            {match way {
                Some(Way::Green) => green(editor),
                Some(_) => mig(editor),
                None => hint("A green context reserves SMs for one process. MIG (Multi-Instance GPU) also divides the memory."),
            }}
            {optional_field("Blocks per cluster", editor.kernel().cluster, 1, set_size)}
            {hint("The blocks of a cluster start together, on neighbouring SMs. This needs an H100 or a later GPU.")}
        </>
    }
}

fn green(editor: &Editor) -> Html {
    let (index, asked, most) = (
        editor.process_index(),
        editor.process().green_sms,
        editor.gpu.sm_count,
    );
    let set = editor.set(move |scenario, text| {
        let sms = parse::optional(text, |text| parse::whole(text, 1..=most))?;
        if sms.is_none()
            && scenario
                .processes
                .iter()
                .filter(|it| it.green_sms.is_some())
                .count()
                == 1
            && asked.is_some()
        {
            return Err("At least one process must ask for SMs.".to_owned());
        }
        scenario.edit_process(index, |process| process.green_sms = sms);
        Ok(())
    });
    let working = asked.and_then(|asked| {
        Some(Partition::Green(asked).working(&editor.gpu, green_sm_count(&editor.gpu, asked).ok()?))
    });
    html! {
        <>
            {optional_field("SMs asked for", asked, "rest", set)}
            {hint(working.unwrap_or("This process gets the SMs that no green context has.".to_owned()))}
        </>
    }
}

fn mig(editor: &Editor) -> Html {
    let (index, own) = (editor.process_index(), editor.process().mig);
    let choices: Vec<Choice> = Mig::ALL
        .iter()
        .enumerate()
        .map(|(index, mig)| Choice::new(index.to_string(), mig.to_string()))
        .collect();
    let value = Mig::ALL
        .iter()
        .position(|&mig| Some(mig) == own)
        .unwrap_or(0)
        .to_string();
    let set = editor.set(move |scenario, text| {
        picked(&Mig::ALL, text).map(|mig| scenario.edit_process(index, |it| it.mig = Some(mig)))
    });
    let working = own.and_then(|mig| {
        Some(Partition::Mig(mig).working(&editor.gpu, mig_sm_count(&editor.gpu, mig).ok()?))
    });
    html! {
        <>
            <Select label="MIG instance" {choices} {value} {set} />
            {hint(working.unwrap_or_default())}
        </>
    }
}
