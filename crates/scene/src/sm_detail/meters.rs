//! How much of an SM's registers and shared memory its blocks take.

use blockwave_sim::{BlockRun, KernelRun, Trace, text};

use crate::{Anchor, Ink, Label, Rect, Scene, Target, Tone, kernel_ink};

/// A resource of the SM, and what each resident block takes of it.
pub(super) struct Meter {
    pub name: &'static str,
    capacity: u32,
    per_block: fn(&KernelRun) -> u32,
    in_words: fn(u32) -> String,
}

pub(super) fn meters(trace: &Trace) -> [Meter; 2] {
    let limits = &trace.gpu().limits;
    [
        Meter {
            name: "Registers",
            capacity: limits.registers_per_sm,
            per_block: |kernel| kernel.occupancy.registers_per_block,
            in_words: text::count,
        },
        Meter {
            name: "Shared memory",
            capacity: limits.shared_bytes_per_sm,
            per_block: |kernel| kernel.occupancy.shared_bytes_per_block,
            in_words: |bytes| format!("{} KiB", text::decimal(f64::from(bytes) / 1024.0, 1)),
        },
    ]
}

impl Meter {
    pub fn reading(&self, trace: &Trace, blocks: &[BlockRun]) -> String {
        let used: u32 = blocks
            .iter()
            .map(|run| (self.per_block)(&trace.kernels()[run.id.kernel]))
            .sum();
        let is_uncounted = self.name == "Registers" && used == 0 && !blocks.is_empty();
        if is_uncounted {
            "no count given".to_owned()
        } else {
            format!(
                "{} of {}",
                (self.in_words)(used),
                (self.in_words)(self.capacity)
            )
        }
    }

    pub fn draw(&self, scene: &mut Scene, trace: &Trace, blocks: &[BlockRun], row: Rect) {
        const NAME_WIDTH: f64 = 100.0;
        const READING_WIDTH: f64 = 126.0;
        let y = row.centre().y;
        let bar = Rect::new(
            NAME_WIDTH,
            row.y + 4.0,
            row.width - NAME_WIDTH - READING_WIDTH,
            row.height - 8.0,
        );
        scene.place(Label::new(self.name, 1.0, y).ink(Ink::Text));
        scene.place(
            Label::new(self.reading(trace, blocks), row.right() - 2.0, y)
                .size(11.5)
                .anchor(Anchor::End),
        );
        scene.fill(bar, 2.0, Ink::Spent);
        let mut filled = 0.0;
        for run in blocks {
            let share = f64::from((self.per_block)(&trace.kernels()[run.id.kernel]))
                / f64::from(self.capacity.max(1));
            let part = bar.across(filled, (filled + share).min(1.0));
            scene.fill(
                Rect::new(part.x, part.y, part.width - 1.0, part.height),
                1.0,
                kernel_ink(trace, run.id.kernel, Tone::Strong),
            );
            scene.target(part, Target::Block(run.id));
            filled += share;
        }
    }
}
