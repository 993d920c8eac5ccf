//! `cuobjdump --dump-resource-usage`.

use blockwave_sim::gpu::Capability;

use super::{Details, PastedKernel, Reading, Tool, text};

const RESERVE_BYTES: u32 = 1024;
/// From this major version on, a `SHARED` that isn't 0 includes the driver's reserve.
const RESERVE_INCLUDED_FROM: u8 = 9;

pub(super) fn read(output: &str, reading: &mut Reading) {
    let words: Vec<&str> = output.split_whitespace().collect();
    let (mut arch, mut name) = (None, None);
    for start in 0..words.len() {
        match words[start..] {
            ["arch", "=", target, ..] if is_arch(target) => arch = Some(target),
            ["Function", function, ..] => name = function.strip_suffix(':'),
            [first, ..] if first.starts_with("REG:") => {
                let fields = words[start..].iter().take(4);
                let field = |key| {
                    fields
                        .clone()
                        .find_map(|f| text::whole(f.strip_prefix(key)?))
                };
                let Some(registers) = field("REG:") else {
                    continue;
                };
                let kernel = PastedKernel {
                    arch: arch.map(str::to_owned),
                    registers: Some(registers),
                    printed_shared_bytes: field("SHARED:"),
                    ..PastedKernel::new(Tool::Cuobjdump, name.take())
                };
                note(&kernel).inspect(|&note| reading.note(note));
                reading.add_kernel(kernel, Details::of(Tool::Cuobjdump.label()));
            }
            _ => {}
        }
    }
}

/// How much of the printed shared memory is the driver's, on `gpu` if the text names no other.
pub(super) fn included_reserve(kernel: &PastedKernel, gpu: Option<Capability>) -> u32 {
    if kernel.tool == Tool::Cuobjdump {
        reserve_after_linking(kernel, gpu)
    } else {
        0
    }
}

/// nvlink's figure is the one that cuobjdump finds later.
pub(super) fn reserve_after_linking(kernel: &PastedKernel, gpu: Option<Capability>) -> u32 {
    let major = match &kernel.arch {
        Some(arch) => {
            let digits = arch.trim_matches(|c: char| !c.is_ascii_digit());
            digits.parse().ok().map(|version: u32| version / 10)
        }
        None => gpu.map(|gpu| gpu.major().into()),
    };
    if may_include_reserve(kernel) && major >= Some(RESERVE_INCLUDED_FROM.into()) {
        RESERVE_BYTES
    } else {
        0
    }
}

fn is_arch(word: &str) -> bool {
    word.starts_with("sm_") && word.len() <= "sm_100a".len()
}

pub(super) fn may_include_reserve(kernel: &PastedKernel) -> bool {
    kernel.printed_shared_bytes >= Some(RESERVE_BYTES)
}

fn note(kernel: &PastedKernel) -> Option<&'static str> {
    if kernel.arch.is_none() && may_include_reserve(kernel) {
        Some(
            "From compute capability 9.0, cuobjdump's SHARED includes the driver's 1,024 bytes. \
             This text names no architecture, so they are taken off only once such a GPU is chosen.",
        )
    } else {
        (included_reserve(kernel, None) > 0).then_some(
            "From sm_90, cuobjdump's SHARED includes the driver's 1,024 bytes, so they were taken off.",
        )
    }
}
