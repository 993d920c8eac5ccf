//! A kernel's registers, as a user types or pastes them.

use crate::paste::{self, PastedKernel};
use crate::{FormatError, typed};

const MOST: u64 = 255;

/// Reads a number, or what `ptxas` printed about `kernel`.
pub fn registers(text: &str, kernel: &str) -> Result<u32, FormatError> {
    let number = text.trim().trim_end_matches("registers");
    let count = match number.to_lowercase().contains("reg") {
        true => pasted(text, kernel)?.into(),
        false => typed::whole(number)?,
    };
    match count {
        1..=MOST => Ok(count as u32),
        _ => Err(FormatError::new(format!(
            "A thread has from 1 to {MOST} registers."
        ))),
    }
}

fn pasted(text: &str, kernel: &str) -> Result<u32, FormatError> {
    // A field of one line has lost the line ends.
    let lines = text.replace("ptxas ", "\nptxas ");
    let all = paste::read(lines.as_bytes())?.kernels;
    let bare = kernel.split('<').next().unwrap_or(kernel).trim();
    let mangled = format!("{}{bare}", bare.len());
    let is_meant = |it: &&PastedKernel| {
        (it.name.as_deref()).is_none_or(|name| name == bare || name.contains(&mangled))
    };
    let mut counts: Vec<u32> = all
        .iter()
        .filter(is_meant)
        .filter_map(|it| it.registers)
        .collect();
    counts.dedup();
    match counts[..] {
        [count] => Ok(count),
        [] => Err(FormatError::new(format!(
            "This text doesn't give the registers of {kernel}."
        ))),
        _ => Err(FormatError::new(format!(
            "This text has several counts that may be those of {kernel}. Paste only its own line."
        ))),
    }
}
