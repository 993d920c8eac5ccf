//! Points and rectangles, in CSS pixels at the normal text size.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Point {
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }
}

impl Rect {
    /// Negative extents become zero, so that a tiny viewport draws nothing instead of nonsense.
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self {
            x,
            y,
            width: width.max(0.0),
            height: height.max(0.0),
        }
    }

    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        Point::new(self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    /// Boxes that only touch don't overlap.
    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.x < other.right()
            && other.x < self.right()
            && self.y < other.bottom()
            && other.y < self.bottom()
    }

    pub fn inset(self, by: f64) -> Self {
        Self::new(
            self.x + by,
            self.y + by,
            self.width - 2.0 * by,
            self.height - 2.0 * by,
        )
    }

    /// What is left under a heading of this height.
    pub fn below(self, height: f64) -> Self {
        Self::new(self.x, self.y + height, self.width, self.height - height)
    }

    /// The stretch between two shares of the width.
    pub fn across(self, from: f64, to: f64) -> Self {
        Self::new(
            self.x + self.width * from,
            self.y,
            self.width * (to - from),
            self.height,
        )
    }

    /// The stretch between two shares of the height.
    pub fn down(self, from: f64, to: f64) -> Self {
        Self::new(
            self.x,
            self.y + self.height * from,
            self.width,
            self.height * (to - from),
        )
    }

    pub(crate) fn towards(self, other: Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Self::new(
            mix(self.x, other.x),
            mix(self.y, other.y),
            mix(self.width, other.width),
            mix(self.height, other.height),
        )
    }
}

/// Equal cells filling an area, row by row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid {
    pub area: Rect,
    pub columns: u32,
    pub rows: u32,
}

impl Grid {
    /// The grid whose cells are largest at about this width-to-height ratio.
    pub fn fitting(count: u32, area: Rect, aspect: f64) -> Self {
        /// Slightly smaller cells are worth it for a full last row.
        const FULL_ROWS_BONUS: f64 = 1.15;
        let count = count.max(1);
        let score = |columns: &u32| {
            let width = area.width / f64::from(*columns);
            let height = area.height / f64::from(count.div_ceil(*columns));
            let bonus = if count.is_multiple_of(*columns) {
                FULL_ROWS_BONUS
            } else {
                1.0
            };
            (width / aspect).min(height) * bonus
        };
        let columns = (1..=count)
            .max_by(|a, b| score(a).total_cmp(&score(b)))
            .unwrap_or(1);
        Self {
            area,
            columns,
            rows: count.div_ceil(columns),
        }
    }

    pub fn cell(&self, index: u32) -> Rect {
        let width = self.area.width / f64::from(self.columns);
        let height = self.area.height / f64::from(self.rows);
        let (column, row) = (index % self.columns, index / self.columns);
        Rect::new(
            self.area.x + f64::from(column) * width,
            self.area.y + f64::from(row) * height,
            width,
            height,
        )
    }

    /// A cell less a margin that shrinks with it.
    pub fn spaced_cell(&self, index: u32, largest_margin: f64) -> Rect {
        let cell = self.cell(index);
        cell.inset((cell.width.min(cell.height) * 0.075).min(largest_margin))
    }
}
