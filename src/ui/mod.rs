//! Widgets and browser services that every tab shares.

pub mod blocked;
mod canvas;
mod copy_field;
mod easel;
mod field;
pub mod files;
mod hooks;
mod icon;
mod inputs;
mod knob;
mod overlay;
mod paint;
pub mod parse;
mod pictures;
mod playhead;
mod pointer;
mod prose;
mod theme;
mod under_way;
mod undo;

pub use canvas::Canvas;
pub use copy_field::CopyField;
pub use easel::Picture;
pub use field::{Entry, Field, Setter};
pub use hooks::{sets, stores, use_id};
pub use icon::Icon;
pub use inputs::{Choice, Select, Switch, select_one};
pub use knob::{Knob, Stops};
pub use overlay::{Dialog, Menu, Notice, UndoNotice};
pub use pictures::{PictureExports, Pictures};
pub use playhead::Playhead;
pub use pointer::{Gesture, Pointer};
pub use prose::{bar, section, sentence, swatch, table};
pub use theme::{Theme, ThemeSwitch, prefers_reduced_motion, use_theme};
pub use under_way::UnderWay;
pub use undo::Replacements;
