//! One-kernel scenarios as keys that a person can read and edit: `sms=4&blocks=72&threads=16x16`.

use std::collections::BTreeMap;

use blockwave_sim::Scenario;
use serde_json::{Value, json};

use super::bad_value;
use crate::error::quoted;
use crate::{FormatError, scenario_file, typed};

#[derive(Clone, Copy)]
enum Kind {
    Name,
    Whole,
    Percent,
    Shape,
    /// `100`, or `80..120` for a range.
    Times,
}

/// Each key, in the order written, with the JSON pointer of its field in the scenario.
const KEYS: [(&str, &str, Kind); 18] = [
    ("gpu", "/gpu/preset", Kind::Name),
    ("cc", "/gpu/compute_capability", Kind::Name),
    ("sms", "/gpu/sm_count", Kind::Whole),
    ("blocks", "/kernels/0/blocks", Kind::Shape),
    ("threads", "/kernels/0/threads", Kind::Shape),
    ("elements", "/kernels/0/elements", Kind::Whole),
    ("image", "/kernels/0/image", Kind::Shape),
    ("registers", "/kernels/0/registers", Kind::Whole),
    ("shared", "/kernels/0/shared_bytes", Kind::Whole),
    ("us", "/kernels/0/block_us", Kind::Times),
    ("kernel", "/kernels/0/work/kernel", Kind::Name),
    ("n", "/kernels/0/work/n", Kind::Whole),
    ("iterations", "/kernels/0/work/iterations", Kind::Whole),
    ("mps", "/processes/0/mps_percent", Kind::Percent),
    ("sharing", "/sharing", Kind::Name),
    ("scheduler", "/scheduler", Kind::Name),
    ("arithmetic", "/arithmetic", Kind::Name),
    ("seed", "/seed", Kind::Whole),
];

/// The keys for a scenario, if they can hold all of it.
pub(super) fn pairs(scenario: &Scenario) -> Option<Vec<(&'static str, String)>> {
    let json = serde_json::to_value(scenario).ok()?;
    let pairs: Vec<_> = KEYS
        .iter()
        .filter_map(|(key, pointer, kind)| Some((*key, written(json.pointer(pointer)?, *kind)?)))
        .collect();
    let owned = pairs.iter().map(|(k, v)| ((*k).to_owned(), v.clone()));
    let read_back = take(&mut owned.collect()).ok()??;
    (read_back == *scenario).then_some(pairs)
}

/// Removes the scenario's keys from `pairs`, and gives the scenario if there were any.
pub(super) fn take(pairs: &mut BTreeMap<String, String>) -> Result<Option<Scenario>, FormatError> {
    let mut json = json!({"version": 1, "kernels": [{"threads": 256}]});
    if !pairs.contains_key("kernel") {
        json["kernels"][0]["block_us"] = json!(100);
        if !pairs.contains_key("elements") && !pairs.contains_key("image") {
            json["kernels"][0]["blocks"] = json!(72);
        }
    }
    if pairs.contains_key("mps") {
        json["processes"] = json!([{}]);
    }
    let mut has_scenario = false;
    for (key, pointer, kind) in KEYS {
        let Some(text) = pairs.remove(key) else {
            continue;
        };
        let steps = pointer.split('/').skip(1);
        let field = steps.fold(&mut json, |value, step| match step {
            "0" => &mut value[0],
            _ => &mut value[step],
        });
        *field = value(&text, kind).map_err(|error| bad_value(key, error))?;
        has_scenario = true;
    }
    pairs.keys().try_for_each(|key| check_spelling(key))?;
    let scenario = has_scenario.then(|| scenario_file::read_fields(json.to_string().as_bytes()));
    scenario.transpose().map_err(FormatError::without_line)
}

fn value(text: &str, kind: Kind) -> Result<Value, FormatError> {
    Ok(match (kind, text.split_once("..")) {
        (Kind::Name, _) => json!(text),
        (Kind::Whole, _) => json!(typed::whole(text)?),
        (Kind::Percent, _) => json!(typed::number(text.trim_end_matches('%'))?),
        (Kind::Shape, _) => json!(typed::dim(text)?),
        (Kind::Times, None) => json!(typed::number(text)?),
        (Kind::Times, Some((min, max))) => {
            json!({"min": typed::number(min)?, "max": typed::number(max)?})
        }
    })
}

fn written(value: &Value, kind: Kind) -> Option<String> {
    Some(match (kind, value) {
        (_, Value::String(name)) => name.clone(),
        (Kind::Shape, Value::Array(axes)) => {
            let axes: Vec<String> = axes.iter().map(Value::to_string).collect();
            axes.join("x")
        }
        (Kind::Times, Value::Object(range)) => {
            let end = |name| range.get(name)?.as_f64();
            format!("{}..{}", end("min")?, end("max")?)
        }
        (Kind::Whole | Kind::Shape, _) => value.as_u64()?.to_string(),
        _ => value.as_f64()?.to_string(),
    })
}

/// Other keys belong to the page, unless they are one slip away from a scenario's.
fn check_spelling(written: &str) -> Result<(), FormatError> {
    let lower = written.to_lowercase();
    let is_slip = |key: &&str| {
        lower == *key
            || (key.len() > 2
                && key.len().abs_diff(lower.len()) <= 1
                && strsim::osa_distance(key, &lower) == 1)
    };
    match KEYS.iter().map(|(key, ..)| *key).find(is_slip) {
        Some(key) => Err(FormatError::new(format!(
            "The link has an unknown setting {}. Did you mean \"{key}\"?",
            quoted(written)
        ))),
        None => Ok(()),
    }
}
