//! `ptxas -v` and `nvlink -v`. They are read as words, not lines, since formatters move their line breaks.

use std::collections::BTreeMap;

use super::{Details, PastedKernel, Reading, Tool, cuobjdump, text};
use crate::error::quoted;

const LINKER: &str = "nvlink";

pub(super) fn read(output: &str, reading: &mut Reading) {
    let words: Vec<&str> = (output.split_whitespace())
        .map(|word| word.trim_matches(['\'', '"', '`', ',', ':']))
        .collect();
    let mut entry: Option<PastedKernel> = None;
    // Device functions have properties too, but no "Used" line.
    let (mut described, mut source) = (None, Tool::Ptxas.label());
    // By name and target, and by name alone, where ptxas has listed a kernel.
    let mut compiled = BTreeMap::new();
    for start in 0..words.len() {
        match words[start..] {
            [LINKER, "info", ..] => source = LINKER,
            ["ptxas", "info", ..] => source = Tool::Ptxas.label(),
            ["Compiling", "entry", "function", name, ref rest @ ..] => {
                note_unfinished(entry.take(), reading);
                let kernel = entry.insert(PastedKernel::new(Tool::Ptxas, Some(name)));
                if let ["for", arch, ..] = rest {
                    kernel.arch = Some((*arch).to_owned());
                }
            }
            ["Function", "properties", "for", name, ..] => described = Some(name),
            [bytes, "bytes", "spill", "stores", ..] => {
                if let Some(kernel) = &mut entry
                    && kernel.name.as_deref() == described
                {
                    kernel.spill_store_bytes = text::whole(bytes);
                }
            }
            ["Used" | "used", registers, "registers", ref rest @ ..] => {
                let Some(registers) = text::whole(registers) else {
                    continue;
                };
                let unnamed = PastedKernel::new(Tool::Ptxas, described.take());
                let mut kernel = entry.take().unwrap_or(unnamed);
                kernel.registers = Some(registers);
                read_usage(rest, &mut kernel);
                let key = (kernel.name.clone(), kernel.arch.clone());
                let earlier: Option<usize> = compiled
                    .get(&key)
                    .copied()
                    .filter(|_| source == LINKER && key.0.is_some());
                if source == LINKER {
                    kernel.arch = kernel
                        .arch
                        .or_else(|| reading.paste.kernels[earlier?].arch.clone());
                    take_off_reserve(&mut kernel, reading);
                }
                match earlier {
                    Some(position) => link(&kernel, position, reading),
                    None => {
                        for key in [(key.0.clone(), None), key]
                            .into_iter()
                            .filter(|_| source != LINKER)
                        {
                            compiled.insert(key, reading.details.len());
                        }
                        reading.add_kernel(kernel, Details::of(source));
                    }
                }
            }
            _ => {}
        }
    }
    note_unfinished(entry, reading);
}

fn take_off_reserve(kernel: &mut PastedKernel, reading: &mut Reading) {
    let reserve = cuobjdump::reserve_after_linking(kernel, None);
    if reserve > 0 {
        reading.note("From sm_90, nvlink's shared memory includes the driver's 1,024 bytes, so they were taken off.");
    } else if kernel.arch.is_none() && cuobjdump::may_include_reserve(kernel) {
        reading.note("This text names no architecture. From sm_90, take the driver's 1,024 bytes off nvlink's shared memory.");
    }
    kernel.printed_shared_bytes = kernel.printed_shared_bytes.map(|bytes| bytes - reserve);
}

/// The linker's figures are final: they include the functions that the kernel calls.
fn link(linked: &PastedKernel, position: usize, reading: &mut Reading) {
    let kernel = &mut reading.paste.kernels[position];
    (kernel.registers, kernel.printed_shared_bytes) =
        (linked.registers, linked.printed_shared_bytes);
    kernel.barriers = linked.barriers.or(kernel.barriers);
    reading.details[position].source = LINKER;
}

fn note_unfinished(entry: Option<PastedKernel>, reading: &mut Reading) {
    if let Some(name) = entry.and_then(|it| it.display_name()) {
        reading.note(format!(
            "ptxas names the kernel {}, but the line with its registers is missing.",
            quoted(&name)
        ));
    }
}

/// The list after "Used N registers", which leaves shared memory out where there is none.
fn read_usage(mut words: &[&str], kernel: &mut PastedKernel) {
    kernel.printed_shared_bytes = Some(0);
    loop {
        words = match words {
            ["used", barriers, "barriers", rest @ ..] => {
                kernel.barriers = text::whole(barriers);
                rest
            }
            [bytes, "bytes", "smem", rest @ ..] => {
                // 1.x passes the arguments in shared memory, and prints a sum such as `8+16`.
                kernel.printed_shared_bytes = (bytes.split('+'))
                    .try_fold(0u32, |sum, part| sum.checked_add(text::whole(part)?));
                rest
            }
            [_, "bytes", "cumulative", "stack", "size", rest @ ..]
            | [_, "bytes", _, rest @ ..]
            | [_, "stack" | "textures" | "surfaces" | "samplers", rest @ ..] => rest,
            ["(target", arch, ..] => {
                return kernel.arch = Some(arch.trim_end_matches(')').to_owned());
            }
            _ => return,
        };
    }
}
