//! What a mouse or a finger does on a picture.

use blockwave_scene::{Point, Size, Target};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    Down,
    /// With or without a button held.
    Move,
    Up,
    Cancel,
    Click,
    /// A pinch on a touchpad, or the wheel with Ctrl or on a focused picture.
    Zoom {
        factor: f64,
    },
    /// A sideways scroll, in the scene's pixels.
    Pan {
        by: f64,
    },
}

/// In the scene's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pointer {
    pub gesture: Gesture,
    pub id: i32,
    pub at: Point,
    pub size: Size,
    pub target: Option<Target>,
}
