//! `ptxas -v`. It is read as words, not lines, since formatters move its line breaks.

use super::{Paste, PastedKernel, Tool, text};

pub(super) fn read(output: &str, paste: &mut Paste) {
    let words: Vec<&str> = (output.split_whitespace())
        .map(|word| word.trim_matches(['\'', '"', '`', ',', ':']))
        .collect();
    let mut entry: Option<PastedKernel> = None;
    // Device functions have properties too, but no "Used" line.
    let mut described = None;
    for start in 0..words.len() {
        match words[start..] {
            ["Compiling", "entry", "function", name, ref rest @ ..] => {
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
                paste.kernels.push(kernel);
            }
            _ => {}
        }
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
            _ => return,
        };
    }
}
