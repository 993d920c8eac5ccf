//! What one paste holds, with a choice wherever it has several GPUs or kernels.

use std::rc::Rc;

use blockwave_formats::paste::{Field, Paste, Setup, Tool};
use blockwave_sim::text::count;
use yew::prelude::*;

use crate::ui::{Choice, Entry, Select, section};

const MOST_NOTES: usize = 8;

#[derive(Properties, PartialEq)]
pub(super) struct FindingsProps {
    pub paste: Rc<Paste>,
    pub setup: Setup,
    pub on_setup: Callback<Setup>,
}

/// The paste's GPUs, or the kernels that one tool printed.
struct Group {
    /// `None` for GPUs.
    tool: Option<Tool>,
    /// Each with its position in the paste.
    labels: Vec<(usize, String)>,
    needs_choice: bool,
}

#[component]
pub(super) fn Findings(props: &FindingsProps) -> Html {
    let gpu = props.setup.get(Field::Capability).text.parse().ok();
    // Demangling thousands of names is too slow for every key that is typed.
    let groups = use_memo((props.paste.clone(), gpu), |(paste, gpu)| {
        let devices = Group {
            tool: None,
            labels: paste
                .devices
                .iter()
                .map(|it| it.label())
                .enumerate()
                .collect(),
            needs_choice: paste.undisputed_devices().count() < paste.devices.len(),
        };
        let kernels = Tool::ALL.map(|tool| {
            let printed = paste
                .kernels
                .iter()
                .enumerate()
                .filter(|(_, it)| it.tool == tool);
            let labels: Vec<_> = printed.map(|(at, it)| (at, it.label(*gpu))).collect();
            Group {
                tool: Some(tool),
                needs_choice: labels.len() > 1,
                labels,
            }
        });
        std::iter::once(devices).chain(kernels).collect::<Vec<_>>()
    });
    let picks = use_memo(props.paste.clone(), |_| {
        std::cell::RefCell::new(vec![String::new(); groups.len()])
    });
    let group = |(row, group): (usize, &Group)| {
        let name = group.tool.map_or("GPU".to_owned(), |tool| {
            format!("Kernel from {}", tool.label())
        });
        if !group.needs_choice {
            return html!(for (_, label) in &group.labels { <p><strong>{&name}{": "}</strong>{label}</p> });
        }
        let prompt = format!("Choose one of {}…", count(group.labels.len() as u64));
        let options = group
            .labels
            .iter()
            .map(|(at, label)| Choice::new(at.to_string(), label.clone()));
        let choices: Vec<Choice> = std::iter::once(Choice::new("", prompt))
            .chain(options)
            .collect();
        let value = picks.borrow()[row].clone();
        let (paste, setup, on_setup) = (
            props.paste.clone(),
            props.setup.clone(),
            props.on_setup.clone(),
        );
        let (picks, is_device) = (picks.clone(), group.tool.is_none());
        let set = Callback::from(move |Entry { text, .. }| {
            let at = text.parse().map_err(|_| "Choose one.".to_owned())?;
            picks.borrow_mut()[row] = text;
            on_setup.emit(with_pick(setup.clone(), &paste, at, is_device));
            Ok(())
        });
        html!(<Select label={name} {choices} {value} {set} />)
    };
    let body = html! {
        <>
            {for groups.iter().enumerate().map(group)}
            if let Some(profile) = &props.paste.loose_profile { <p><strong>{"From Nsight Compute: "}</strong>{profile.label()}</p> }
            for note in props.paste.notes.iter().take(MOST_NOTES) { <p class="aside-note">{note}</p> }
        </>
    };
    section("Read from this text", body)
}

/// A profiled kernel brings the GPU that it ran on.
fn with_pick(mut setup: Setup, paste: &Paste, at: usize, is_device: bool) -> Setup {
    let kernel = paste.kernels.get(at).filter(|_| !is_device);
    let device = kernel.map_or(Some(at), |kernel| kernel.device);
    if let Some(device) = device.and_then(|at| paste.devices.get(at)) {
        setup.take_device(device);
    }
    if let Some(kernel) = kernel {
        setup.take_kernel(kernel);
    }
    setup
}
