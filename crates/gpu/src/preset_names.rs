//! The preset that a typed name means. Cards' names are often one letter apart, so a name that is
//! merely close is another card, and gets no suggestion.

use crate::device::{CLASSROOM_ID, Gpu};

/// Parts of a card's name that don't tell it from another.
const BRANDS: [&str; 8] = [
    "nvidia", "tesla", "geforce", "jetson", "dgx", "rtx", "gtx", "gpu",
];
/// People leave these endings of ids out.
const ENDINGS: [&str; 2] = ["sxm", "5sm"];
/// Real cards whose names are a preset's without its last 0.
const SHORTER_CARDS: [&str; 3] = ["a10", "h20", "p10"];
const MOST_SLIPS: usize = 2;

/// The preset with this id, whatever its case, spaces and hyphens.
pub(crate) fn named(typed: &str) -> Result<Gpu, String> {
    if let Some(gpu) = Gpu::preset(typed) {
        return Ok(gpu);
    }
    let wanted = letters_and_digits(typed);
    let presets = Gpu::presets();
    let ids: Vec<&str> = presets.iter().filter_map(|gpu| gpu.preset).collect();
    if let Some(position) = ids.iter().position(|id| letters_and_digits(id) == wanted) {
        return Ok(presets[position].clone());
    }
    let meant = presets.iter().find(|gpu| is_name_of(gpu, &model(typed)));
    let advice = match meant.and_then(|gpu| gpu.preset) {
        Some(id) => format!("Did you mean \"{id}\"?"),
        None => format!(
            "Choose from {}. For another card, give its compute capability and SM count.",
            ids.join(", ")
        ),
    };
    Err(format!("There is no preset \"{typed}\". {advice}"))
}

fn is_name_of(gpu: &Gpu, wanted: &str) -> bool {
    if gpu.is_classroom() {
        return strsim::osa_distance(wanted, CLASSROOM_ID) <= MOST_SLIPS;
    }
    let id = model(gpu.preset.unwrap_or_default());
    let mut shortened = ENDINGS.iter().filter_map(|ending| id.strip_suffix(ending));
    let lacks_a_zero = id.starts_with(char::is_alphabetic)
        && id.strip_suffix('0') == Some(wanted)
        && !SHORTER_CARDS.contains(&wanted);
    lacks_a_zero
        || wanted == id
        || wanted == model(&gpu.name)
        || shortened.any(|short| short == wanted)
}

/// `4090` from `GeForce RTX 4090`.
fn model(name: &str) -> String {
    let without = |name: String, brand| name.replace(brand, "");
    BRANDS.into_iter().fold(letters_and_digits(name), without)
}

fn letters_and_digits(text: &str) -> String {
    let kept = text.chars().filter(char::is_ascii_alphanumeric);
    kept.map(|letter| letter.to_ascii_lowercase()).collect()
}
