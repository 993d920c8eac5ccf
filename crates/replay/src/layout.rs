//! How an array's bytes divide into cells: one for each number, or for each field of a structure.

use std::ops::RangeInclusive;

use blockwave_program::{Field, Scalar};

#[derive(Clone, Debug)]
pub struct Layout {
    /// A plain number is one field without a name.
    fields: Vec<Field>,
    pub element_bytes: u64,
    /// It was guessed from the first access, and a later one had another type.
    pub is_mixed: bool,
}

impl Layout {
    pub fn plain(scalar: Scalar) -> Self {
        let field = Field {
            path: String::new(),
            offset: 0,
            scalar,
            is_pointer: false,
        };
        Self {
            fields: vec![field],
            element_bytes: scalar.bytes().into(),
            is_mixed: false,
        }
    }

    pub fn of_structure(fields: &[Field], element_bytes: u64) -> Option<Self> {
        (!fields.is_empty()).then(|| Self {
            fields: fields.to_vec(),
            element_bytes,
            is_mixed: false,
        })
    }

    pub fn is_structure(&self) -> bool {
        !self.fields[0].path.is_empty()
    }

    pub fn cells_in_element(&self) -> u64 {
        self.fields.len() as u64
    }

    pub fn field(&self, cell: u64) -> &Field {
        &self.fields[(cell % self.cells_in_element()) as usize]
    }

    /// A type that can hold any of its cells.
    pub fn widest(&self) -> Scalar {
        match &self.fields[..] {
            [only] => only.scalar,
            _ => Scalar::U64,
        }
    }

    /// The type of a cell, if it is known to hold a number.
    pub fn number_at(&self, cell: u64) -> Option<Scalar> {
        let field = self.field(cell);
        (!self.is_mixed && !field.is_pointer).then_some(field.scalar)
    }

    pub fn offset_of(&self, cell: u64) -> u64 {
        cell / self.cells_in_element() * self.element_bytes + self.field(cell).offset
    }

    /// Padding counts for the field before it.
    pub fn cell_at(&self, offset: u64) -> u64 {
        let begun = self
            .fields
            .partition_point(|it| it.offset <= offset % self.element_bytes);
        offset / self.element_bytes * self.cells_in_element() + begun.saturating_sub(1) as u64
    }

    pub fn cells_in(&self, offset: u64, bytes: u32) -> RangeInclusive<u64> {
        self.cell_at(offset)..=self.cell_at(offset + u64::from(bytes) - 1)
    }

    /// Such as `[2].y`.
    pub fn path(&self, cell: u64) -> String {
        format!(
            "[{}]{}",
            cell / self.cells_in_element(),
            self.field(cell).path
        )
    }
}
