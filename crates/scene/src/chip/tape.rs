//! Rows of numbered cells that scroll past a window.

use blockwave_sim::{BlockId, text};

use super::blocks;
use crate::{Ink, Label, Rect, Scene, Target};

pub(super) const SMALL_CELL: f64 = 7.0;
pub(super) const FOOTER: f64 = 15.0;

pub(super) struct Tape {
    pub area: Rect,
    pub columns: u64,
    pub row_height: f64,
    /// The block in the first cell of row 0.
    pub origin: u64,
    /// The row at the top, between two rows while the tape moves.
    pub scroll: f64,
}

pub(super) fn draw_cell(scene: &mut Scene, rect: Rect, id: BlockId, ink: Ink) {
    scene.fill(rect, blocks::radius(rect), ink);
    scene.target(rect, Target::Block(id));
    if rect.height > SMALL_CELL {
        let size = if rect.width < 24.0 { 9.5 } else { 11.5 };
        let text_ink = if ink == Ink::Spent {
            Ink::Muted
        } else {
            Ink::Text
        };
        scene.label_inside(
            rect,
            Label::unplaced(id.index.to_string())
                .size(size)
                .ink(text_ink),
        );
    }
}

impl Tape {
    pub fn rows(&self) -> u64 {
        ((self.area.height / self.row_height) as u64).max(1)
    }

    /// The indices in rows that show whole.
    pub fn visible(&self) -> std::ops::Range<u64> {
        let first_in = |row: f64| self.origin + row as u64 * self.columns;
        first_in(self.scroll.ceil())..first_in(self.scroll.floor() + self.rows() as f64)
    }

    /// A block's cell, or the edge past which it has scrolled.
    pub fn nearest_cell(&self, index: u64) -> Rect {
        let (offset, columns) = (index as i64 - self.origin as i64, self.columns as i64);
        let row =
            (offset.div_euclid(columns) as f64 - self.scroll).clamp(0.0, (self.rows() - 1) as f64);
        let width = self.area.width / self.columns as f64;
        let x = self.area.x + offset.rem_euclid(columns) as f64 * width;
        Rect::new(
            x,
            self.area.y + row * self.row_height,
            width,
            self.row_height,
        )
        .inset((self.row_height * 0.08).min(1.6))
    }

    pub fn draw_footer(&self, scene: &mut Scene, hidden: u64) {
        let y = self.area.y + self.rows() as f64 * self.row_height + FOOTER / 2.0;
        let label =
            Label::new(format!("+{}", text::count(hidden)), self.area.x + 2.0, y).size(10.5);
        if hidden > 0 && label.width() <= self.area.width {
            scene.label(label);
        }
    }
}
