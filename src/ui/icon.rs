//! Icons, as inline SVG because symbol fonts differ between machines.

use yew::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Logo,
    Play,
    Pause,
    Restart,
    StepBack,
    StepForward,
    WaveBack,
    WaveForward,
    Plus,
    Minus,
    Fit,
    Close,
    Check,
    Up,
    Down,
    Left,
    Right,
    Contrast,
}

impl Icon {
    /// The path, and whether it is filled rather than stroked.
    fn path(self) -> (&'static str, bool) {
        match self {
            Self::Logo => (
                "M2 2h6v6H2zM2 9h6v6H2zM2 16h6v6H2zM9 2h6v6H9zM9 9h6v6H9zM9 16h6v6H9zM16 2h6v6h-6z",
                true,
            ),
            Self::Play => ("M7 4l13 8-13 8z", true),
            Self::Pause => ("M6 4h4v16H6zM14 4h4v16h-4z", true),
            Self::Restart => ("M4 4v6h6M4.5 10A8 8 0 1 1 5 16", false),
            Self::StepBack => ("M5 5h3v14H5zM19 5v14l-10-7z", true),
            Self::StepForward => ("M16 5h3v14h-3zM5 5v14l10-7z", true),
            Self::WaveBack => ("M12 5v14L2 12zM22 5v14l-10-7z", true),
            Self::WaveForward => ("M12 5v14l10-7zM2 5v14l10-7z", true),
            Self::Plus => ("M12 5v14M5 12h14", false),
            Self::Minus => ("M5 12h14", false),
            Self::Fit => ("M3 5v14M21 5v14M7 12h10M10 9l-3 3 3 3M14 9l3 3-3 3", false),
            Self::Close => ("M6 6l12 12M18 6L6 18", false),
            Self::Check => ("M4 13l5 5L20 6", false),
            Self::Up => ("M6 15l6-6 6 6", false),
            Self::Down => ("M6 9l6 6 6-6", false),
            Self::Left => ("M15 6l-6 6 6 6", false),
            Self::Right => ("M9 6l6 6-6 6", false),
            Self::Contrast => (
                "M12 2a10 10 0 1 0 0 20 10 10 0 0 0 0-20zm0 2a8 8 0 0 1 0 16z",
                true,
            ),
        }
    }

    /// A button that shows only the icon, and is named for assistive technology and on hover.
    pub fn button(
        self,
        name: impl Into<AttrValue>,
        onclick: impl Into<Callback<MouseEvent>>,
    ) -> Html {
        let (name, onclick) = (name.into(), onclick.into());
        html!(<button type="button" class="icon-button" aria-label={&name} title={&name} {onclick}>{Html::from(self)}</button>)
    }
}

impl From<Icon> for Html {
    fn from(icon: Icon) -> Self {
        let (path, is_filled) = icon.path();
        html! {
            <svg class={classes!("icon", is_filled.then_some("filled"))} viewBox="0 0 24 24" aria-hidden="true">
                <path d={path} />
            </svg>
        }
    }
}
