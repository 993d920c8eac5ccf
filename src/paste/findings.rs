//! What one paste holds, with a choice wherever it has several GPUs or kernels.

use blockwave_formats::paste::Tool;
use blockwave_sim::gpu::Capability;
use blockwave_sim::text::{count, plural};
use blockwave_state::Shared;
use blockwave_state::work::Pasted;
use yew::prelude::*;

use super::draft::Change;
use crate::ui::{Choice, Entry, Field, Select, section};

const MOST_NOTES: usize = 8;
/// A longer list is slow to build, and nobody reads it.
const MOST_LISTED: usize = 100;

#[derive(Properties, PartialEq)]
pub(super) struct FindingsProps {
    pub pasted: Shared<Pasted>,
    pub gpu: Option<Capability>,
    pub on_change: Callback<Change>,
}

/// The paste's GPUs, or the kernels that one tool printed.
struct Group {
    /// `None` for GPUs.
    source: Option<&'static str>,
    /// Those that are listed, each with its position in the paste.
    labels: Vec<(usize, String)>,
    /// With those that are too many to list.
    matching: usize,
    needs_choice: bool,
}

#[component]
pub(super) fn Findings(props: &FindingsProps) -> Html {
    let search = use_state_eq(String::new);
    let paste = &props.pasted.reading.paste;
    let is_long = paste.kernels.len() > MOST_LISTED;
    let wanted = if is_long { search.as_str() } else { "" };
    let groups = use_memo(
        (props.pasted.clone(), props.gpu, wanted.to_owned()),
        |(pasted, gpu, search)| groups(pasted, *gpu, search),
    );
    let picks = use_memo(props.pasted.clone(), |_| {
        std::cell::RefCell::new(vec![String::new(); groups.len()])
    });
    let group = |(row, group): (usize, &Group)| {
        let name = group
            .source
            .map_or("GPU".to_owned(), |it| format!("Kernel from {it}"));
        if !group.needs_choice {
            return html!(for (_, label) in &group.labels { <p><strong>{&name}{": "}</strong>{label}</p> });
        }
        let prompt = match group.matching {
            0 => "No kernel matches".to_owned(),
            all @ ..=MOST_LISTED => format!("Choose one of {}…", count(all as u64)),
            all => format!(
                "Choose from the first {MOST_LISTED} of {}…",
                count(all as u64)
            ),
        };
        let options =
            (group.labels.iter()).map(|(at, label)| Choice::new(at.to_string(), label.clone()));
        let choices: Vec<Choice> = std::iter::once(Choice::new("", prompt))
            .chain(options)
            .collect();
        let picked = picks.borrow()[row].clone();
        let value = Some(picked).filter(|it| choices.iter().any(|choice| choice.value == *it));
        let (pasted, on_change, picks) =
            (props.pasted.clone(), props.on_change.clone(), picks.clone());
        let pick = group
            .source
            .map_or(Change::PickDevice as fn(_, _) -> _, |_| Change::PickKernel);
        let set = Callback::from(move |Entry { text, .. }| {
            let at = text.parse().map_err(|_| "Choose one.".to_owned())?;
            picks.borrow_mut()[row] = text;
            on_change.emit(pick(pasted.clone(), at));
            Ok(())
        });
        html!(<Select label={name} {choices} value={value.unwrap_or_default()} {set} />)
    };
    let set_search = {
        let search = search.clone();
        Callback::from(move |entry: Entry| {
            search.set(entry.text);
            Ok(())
        })
    };
    let body = html! {
        <>
            if is_long {
                <p>{format!("This text has {}.", plural(paste.kernels.len() as u64, "kernel"))}</p>
                <Field label="Find a kernel" is_text=true value={(*search).clone()} placeholder="Part of its name" set={set_search} />
            }
            {for groups.iter().enumerate().map(group)}
            if let Some(profile) = &paste.loose_profile { <p><strong>{"From Nsight Compute: "}</strong>{profile.label()}</p> }
            for note in paste.notes.iter().take(MOST_NOTES) { <p class="aside-note">{note}</p> }
        </>
    };
    section("Read from this text", body)
}

fn groups(pasted: &Pasted, gpu: Option<Capability>, search: &str) -> Vec<Group> {
    let paste = &pasted.reading.paste;
    let labels = paste.devices.iter().map(|it| it.label());
    let devices = Group {
        source: None,
        labels: labels.enumerate().collect(),
        matching: paste.devices.len(),
        needs_choice: paste.undisputed_devices().count() < paste.devices.len(),
    };
    let found = pasted.kernels_matching(search);
    let undisputed: Vec<Tool> = paste.undisputed_kernels().map(|it| it.tool).collect();
    let kernels = Tool::ALL.map(|tool| {
        let first = paste.kernels.iter().position(|it| it.tool == tool);
        let needs_choice = first.is_some() && !undisputed.contains(&tool);
        let matching = found.iter().filter(|&&at| paste.kernels[at].tool == tool);
        let listed = matching
            .clone()
            .take(if needs_choice { MOST_LISTED } else { 1 });
        Group {
            source: Some(first.map_or(tool.label(), |at| pasted.reading.details[at].source)),
            labels: listed
                .map(|&at| (at, pasted.reading.label(at, gpu)))
                .collect(),
            matching: matching.count(),
            needs_choice,
        }
    });
    std::iter::once(devices).chain(kernels).collect()
}
