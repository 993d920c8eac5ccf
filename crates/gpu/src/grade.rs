//! How far a figure can be trusted.

use std::fmt;

/// Whose evidence a figure rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// Recorded by this project.
    Measured,
    /// Published by someone else.
    Reported,
    Assumed,
}

/// A grade, and whether the figure was only tuned until the simulator agreed with that evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Basis {
    grade: Grade,
    is_fitted: bool,
}

impl Basis {
    pub const MEASURED: Self = Self::direct(Grade::Measured);
    pub const REPORTED: Self = Self::direct(Grade::Reported);
    pub const ASSUMED: Self = Self::direct(Grade::Assumed);

    pub(crate) const fn direct(grade: Grade) -> Self {
        Self {
            grade,
            is_fitted: false,
        }
    }

    /// Nothing is fitted to an assumption, so that stays one.
    pub(crate) const fn fitted_to(grade: Grade) -> Self {
        Self {
            grade,
            is_fitted: !matches!(grade, Grade::Assumed),
        }
    }

    pub fn grade(self) -> Grade {
        self.grade
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Measured => "measured",
            Self::Reported => "reported",
            Self::Assumed => "assumed",
        })
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.is_fitted {
            true => f.write_str("fitted"),
            false => self.grade.fmt(f),
        }
    }
}
