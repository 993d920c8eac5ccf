//! What was read, for people and as JSON.

use std::io::{self, Write};

use blockwave_formats::paste::{Details, Device, Field, PastedKernel, Profile, Reading, Setup};
use blockwave_sim::gpu::Capability;
use serde::Serialize;
use serde_json::{Value, json};

use crate::output::{Each, Output};

pub(super) fn to_json(reading: &Reading, gpu: Option<Capability>) -> impl Serialize {
    #[derive(Serialize)]
    struct Listing<'a, K> {
        devices: Vec<Value>,
        kernels: K,
        loose_profile: &'a Option<Profile>,
        notes: &'a [String],
    }
    let paste = &reading.paste;
    let device = |(position, device): (usize, &Device)| {
        let speed = reading.speeds[position];
        json!({
            "tool": reading.device_sources[position],
            "name": device.name,
            "compute_capability": device.capability,
            "sm_count": device.sm_count,
            "inferred_sm_count": device.inferred_sm_count,
            "bandwidth_gbs": speed.bandwidth_gbs,
            "clock_mhz": speed.clock_mhz,
            "cores_per_sm": speed.cores_per_sm,
            "l2_bytes": speed.l2_bytes,
            "threads_per_sm": device.threads_per_sm,
            "threads_per_block": device.threads_per_block,
            "registers_per_block": device.registers_per_block,
            "shared_bytes_per_sm": device.shared_bytes_per_sm,
            "shared_bytes_per_block": device.shared_bytes_per_block,
        })
    };
    let kernel = move |(kernel, details): (&PastedKernel, &Details)| {
        json!({
            "tool": details.source,
            "name": kernel.name,
            "demangled_name": kernel.display_name(),
            "arch": kernel.arch,
            "device": kernel.device,
            "registers": kernel.registers,
            "barriers": kernel.barriers,
            "spill_store_bytes": kernel.spill_store_bytes,
            "shared_bytes": kernel.shared_bytes(gpu),
            "static_shared_bytes": kernel.static_shared_bytes(gpu),
            "dynamic_shared_bytes": kernel.dynamic_shared_bytes,
            "blocks": kernel.blocks,
            "threads": kernel.threads,
            "cluster": details.cluster,
            "stream": details.stream,
            "duration_us": details.duration_us,
            "profile": kernel.profile,
        })
    };
    Listing {
        devices: paste.devices.iter().enumerate().map(device).collect(),
        kernels: Each(paste.kernels.iter().zip(&reading.details).map(kernel)),
        loose_profile: &paste.loose_profile,
        notes: &paste.notes,
    }
}

pub(super) fn print(
    reading: &Reading,
    setup: &Setup,
    questions: &[String],
    out: &mut Output,
) -> io::Result<()> {
    let (paste, speeds) = (&reading.paste, &reading.speeds);
    let gpu = setup.get(Field::Capability).text.parse().ok();
    for ((device, speed), number) in paste.devices.iter().zip(speeds).zip(1..) {
        writeln!(
            out,
            "GPU {number}, from {}: {}",
            reading.device_sources[number - 1],
            device.label()
        )?;
        if let Some(speed) = speed.label() {
            writeln!(out, "  {speed}")?;
        }
    }
    for (details, number) in reading.details.iter().zip(1..) {
        writeln!(
            out,
            "Kernel {number}, from {}: {}",
            details.source,
            reading.label(number - 1, gpu)
        )?;
    }
    if let Some(profile) = &paste.loose_profile {
        writeln!(out, "From Nsight Compute: {}", profile.label())?;
    }
    for note in paste.notes.iter().chain(&setup.warning()) {
        writeln!(out, "Note: {note}")?;
    }

    let figures = setup.comparison();
    if !figures.is_empty() {
        writeln!(out)?;
        let heading = ["", "Nsight Compute", "Blockwave", ""].map(str::to_owned);
        let rows = figures.into_iter().map(|figure| {
            let why = figure.why_different.unwrap_or_default();
            [figure.label.to_owned(), figure.theirs, figure.ours, why]
        });
        out.table(&std::iter::once(heading).chain(rows).collect::<Vec<_>>())?;
    }
    match questions {
        [] => writeln!(out, "\nAdd --scenario to get a file for blockwave run."),
        _ => writeln!(
            out,
            "\nA scenario (--scenario) still needs:\n  {}",
            questions.join("\n  ")
        ),
    }
}
