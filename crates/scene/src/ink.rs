//! What a colour means. The colours themselves are in the page's `theme.css`.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Ink {
    Panel,
    /// A surface set into the panel, such as an SM.
    Well,
    Line,
    /// Finished, unused or out of bounds.
    Spent,
    Tail,
    /// One of several kernels, processes or curves.
    Series(u8, Tone),
    /// Lies over what is still to come.
    Veil,
    /// The selection, and whatever holds things up.
    Warn,
    Muted,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tone {
    Pale,
    /// The strongest that `Ink::Text` can be read on.
    Soft,
    Middle,
    Strong,
}

const SERIES_COLOURS: usize = 6;

impl Ink {
    pub fn series(index: usize, tone: Tone) -> Self {
        Self::Series((index % SERIES_COLOURS) as u8, tone)
    }

    /// The CSS custom property that holds this colour.
    pub fn css_property(self) -> String {
        match self {
            Self::Series(index, tone) => format!("--series-{index}-{tone:?}"),
            plain => format!("--{plain:?}"),
        }
        .to_lowercase()
    }
}
