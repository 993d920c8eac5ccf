//! A pasted GPU as a scenario's.

use blockwave_sim::gpu::{Capability, Gpu};
use blockwave_sim::scenario::GpuSpec;

use super::{Device, Speed};

/// A data sheet's round figure and a card's own differ by up to this share.
const ROUNDING: f64 = 0.01;

/// A preset where the card's own name says that it is one, with any figure in which it differs.
pub(super) fn spec(name: &str, capability: Capability, sm_count: u32, speed: Speed) -> GpuSpec {
    let preset = preset_named(name, capability, sm_count);
    let plain = match &preset {
        Some(gpu) => GpuSpec {
            preset: gpu.preset.map(str::to_owned),
            ..GpuSpec::default()
        },
        None => GpuSpec {
            compute_capability: Some(capability.to_string()),
            sm_count: Some(sm_count),
            ..GpuSpec::default()
        },
    };
    let differs = |pasted: f64, figure: fn(&Gpu) -> u32| {
        let own = preset.as_ref().map(|gpu| f64::from(figure(gpu)));
        own.is_none_or(|own| (pasted - own).abs() > ROUNDING * own)
    };
    let described = GpuSpec {
        bandwidth_gbs: (speed.bandwidth_gbs).filter(|&it| differs(it, |gpu| gpu.bandwidth_gb_s)),
        clock_mhz: (speed.clock_mhz).filter(|&it| differs(it.into(), |gpu| gpu.clock_mhz)),
        cores_per_sm: (speed.cores_per_sm).filter(|&it| differs(it.into(), |gpu| gpu.cores_per_sm)),
        l2_bytes: (speed.l2_bytes).filter(|&it| differs(it.into(), |gpu| gpu.l2_bytes as u32)),
        ..plain.clone()
    };
    // Figures that no GPU could have give way to a guess, which the run then says that it is.
    match Gpu::from_spec(&described) {
        Ok(_) => described,
        Err(_) => plain,
    }
}

/// `None` for a card that is only named, unless that name is a preset's.
pub(crate) fn of_device(device: &Device) -> Option<GpuSpec> {
    /// A card with one of these in its name has other SMs than the card without.
    const VARIANTS: [&str; 6] = ["nvl", "ti", "super", "laptop", "mig", "d"];
    let name = device.name.as_deref().unwrap_or_default();
    if let Some((capability, sm_count)) = device.capability.as_ref().zip(device.sm_count) {
        return Some(spec(
            name,
            capability.parse().ok()?,
            sm_count,
            Speed::default(),
        ));
    }
    let name = name.to_lowercase();
    let named = Gpu::presets()
        .into_iter()
        .filter_map(|gpu| preset_named(&name, gpu.capability, gpu.sm_count));
    let preset = named
        .filter_map(|gpu| gpu.preset)
        .max_by_key(|id| id.len())?;
    let is_other = |word: &str| {
        (VARIANTS.contains(&word) && !preset.contains(word))
            || (word == "pcie" && preset.ends_with("sxm"))
    };
    (!name.split([' ', '-']).any(is_other)).then(|| GpuSpec {
        preset: Some(preset.to_owned()),
        ..GpuSpec::default()
    })
}

fn preset_named(name: &str, capability: Capability, sm_count: u32) -> Option<Gpu> {
    let name = name.to_lowercase();
    let words: Vec<&str> = name.split([' ', '-']).collect();
    let is_this_card = |gpu: &Gpu| {
        let mut id = gpu.preset.unwrap_or_default().split('-');
        // Some report only their chip, which the preset's name has in brackets.
        let own_name = gpu.name.to_lowercase();
        let is_chip = |word: &&str| own_name.ends_with(&format!("({word})"));
        (gpu.capability, gpu.sm_count) == (capability, sm_count)
            && (id.all(|part| part == "sxm" || words.contains(&part)) || words.iter().any(is_chip))
    };
    // `a100-80gb` says more than `a100`.
    let cards = Gpu::presets().into_iter().filter(is_this_card);
    cards.max_by_key(|gpu| gpu.preset.map(str::len))
}
