//! The pictures in problems, as data and in words.

use blockwave_sim::text::plural;

/// A GPU at one instant. The problem's first part is answered by picking one of its SMs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chip {
    pub warps_per_sm: u64,
    pub sms: Vec<Vec<Resident>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resident {
    /// 0 for kernel A, 1 for B.
    pub kernel: usize,
    pub warps: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    pub sms: u64,
    /// Rows for each SM: the most blocks that one held at once.
    pub slots: u64,
    /// Every start and end is a multiple of this.
    pub tick_us: u64,
    pub bars: Vec<Bar>,
}

/// One block's stay on an SM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bar {
    pub sm: u64,
    pub slot: u64,
    pub start_us: u64,
    pub end_us: u64,
}

impl Chip {
    pub fn in_words(&self, sm: usize) -> String {
        let kernels = self.sms[sm].chunk_by(|a, b| a.kernel == b.kernel);
        let held: Vec<String> = kernels
            .map(|same| {
                let blocks = plural(same.len() as u64, "block");
                let warps = plural(same[0].warps, "warp");
                let each = if same.len() > 1 { " each" } else { "" };
                format!("{blocks} of {} ({warps}{each})", same[0].name())
            })
            .collect();
        match held[..] {
            [] => format!("SM {sm} is empty"),
            _ => format!("SM {sm} holds {}", held.join(" and ")),
        }
    }
}

impl Resident {
    pub fn name(self) -> char {
        ('A'..='Z').nth(self.kernel).unwrap_or('?')
    }
}

impl Timeline {
    pub fn end_us(&self) -> u64 {
        self.bars.iter().map(|bar| bar.end_us).max().unwrap_or(0)
    }

    /// A line for each SM.
    pub fn in_words(&self) -> Vec<String> {
        let line = |sm| {
            let bars = self.bars.iter().filter(|bar| bar.sm == sm);
            let mut spans: Vec<_> = bars.map(|bar| (bar.start_us, bar.end_us)).collect();
            spans.sort_unstable();
            let groups: Vec<String> = (spans.chunk_by(|a, b| a == b))
                .map(|same| {
                    let blocks = plural(same.len() as u64, "block");
                    format!("{blocks} from {} to {} µs", same[0].0, same[0].1)
                })
                .collect();
            match groups[..] {
                [] => format!("SM {sm}: no blocks"),
                _ => format!("SM {sm}: {}", groups.join("; ")),
            }
        };
        (0..self.sms).map(line).collect()
    }
}
