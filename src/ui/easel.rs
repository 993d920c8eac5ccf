//! Keeps a canvas painted as its pictures, size, theme and playhead change.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use blockwave_scene::{Cue, Point, Scene, Size};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{HtmlCanvasElement, HtmlElement, ResizeObserver};
use yew::prelude::*;

use super::paint::{Palette, paint};
use super::pictures::Pictures;
use super::playhead::Playhead;
use super::pointer::{Gesture, Pointer};
use super::theme::Theme;

/// Scenes are laid out for this text size, and magnified where the stylesheet sets a larger one.
const NORMAL_FONT_PX: f64 = 14.0;

/// Makes a scene for a size. Two are equal only if they are the same, so memoise a costly one.
#[derive(Clone)]
pub struct Picture(Rc<dyn Fn(Size) -> Scene>);

impl Picture {
    pub fn new(draw: impl Fn(Size) -> Scene + 'static) -> Self {
        Self(Rc::new(draw))
    }
}

impl PartialEq for Picture {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[hook]
pub(super) fn use_painting(
    easel: &Rc<Easel>,
    name: AttrValue,
    still: Option<Picture>,
    moving: Option<Picture>,
    playhead: Option<Playhead>,
) {
    let theme = use_context::<Theme>();
    let pictures = use_context::<Pictures>();
    let handle = || easel.clone();
    let (easel, watched) = (handle(), playhead.clone());
    use_effect_with((still, moving, theme), move |(still, moving, theme)| {
        let is_restyled = easel.theme.replace(theme.clone()) != *theme;
        if is_restyled {
            easel.palette.take();
            easel.measure();
        }
        if *easel.moving.picture.borrow() != *moving {
            easel.cue.set(watched.as_ref().map(Playhead::cue));
        }
        for (layer, picture) in [(&easel.still, still), (&easel.moving, moving)] {
            if layer.picture.replace(picture.clone()) != *picture || is_restyled {
                easel.repaint(layer, false);
            }
        }
    });
    let easel = handle();
    use_effect_with(playhead, move |playhead| {
        let subscription = playhead.as_ref().map(|playhead| {
            let watched = playhead.clone();
            playhead.subscribe(move || {
                if easel.cue.replace(Some(watched.cue())) != Some(watched.cue()) {
                    easel.repaint(&easel.moving, true);
                }
            })
        });
        || drop(subscription)
    });
    let easel = handle();
    use_effect_with(name, move |name| {
        let listing =
            pictures.map(|pictures| pictures.list(name.clone(), move || easel.whole_scene()));
        || drop(listing)
    });
    let easel = handle();
    use_effect_with((), move |()| {
        let frame = easel.frame.cast::<HtmlElement>();
        let on_resize = Closure::<dyn Fn()>::new(move || {
            if easel.measure() {
                easel.repaint(&easel.still, false);
                easel.repaint(&easel.moving, false);
            }
        });
        let observer = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).ok();
        if let Some((observer, frame)) = observer.as_ref().zip(frame) {
            observer.observe(&frame);
        }
        move || {
            observer.inspect(ResizeObserver::disconnect);
            drop(on_resize);
        }
    });
}

#[derive(Default)]
pub(super) struct Easel {
    pub frame: NodeRef,
    pub still: Layer,
    pub moving: Layer,
    /// The scene's size, and CSS pixels for each of its units.
    measure: Cell<(Size, f64)>,
    /// What `moving` was last painted for, since a new run also moves the playhead.
    cue: Cell<Option<Cue>>,
    theme: RefCell<Option<Theme>>,
    palette: RefCell<Palette>,
}

#[derive(Default)]
pub(super) struct Layer {
    pub canvas: NodeRef,
    picture: RefCell<Option<Picture>>,
    scene: RefCell<Scene>,
}

impl Easel {
    /// Says whether the size changed.
    fn measure(&self) -> bool {
        let Some(frame) = self.frame.cast::<HtmlElement>() else {
            return false;
        };
        let style = window().get_computed_style(&frame).ok().flatten();
        let font_px = style.and_then(|style| {
            style
                .get_property_value("font-size")
                .ok()?
                .trim_end_matches("px")
                .parse()
                .ok()
        });
        let scale = font_px.unwrap_or(NORMAL_FONT_PX).max(1.0) / NORMAL_FONT_PX;
        let size = Size {
            width: f64::from(frame.client_width()) / scale,
            height: f64::from(frame.client_height()) / scale,
        };
        self.measure.replace((size, scale)) != (size, scale)
    }

    fn repaint(&self, layer: &Layer, is_next_frame: bool) {
        let (size, scale) = self.measure.get();
        let (Some(canvas), Some(picture)) = (
            layer.canvas.cast::<HtmlCanvasElement>(),
            layer.picture.borrow().clone(),
        ) else {
            layer.scene.take();
            return;
        };
        if size.width < 1.0 || size.height < 1.0 {
            return;
        }
        let scene = picture.0(size);
        // Only frames of one picture are alike enough to be worth comparing.
        let damage = is_next_frame
            .then(|| scene.damage(&layer.scene.borrow()))
            .flatten();
        if let Err(error) = paint(
            &canvas,
            &scene,
            damage,
            scale * window().device_pixel_ratio(),
            &self.palette.borrow(),
        ) {
            web_sys::console::error_1(&error);
        }
        layer.scene.replace(scene);
    }

    fn whole_scene(&self) -> Scene {
        let mut scene = Scene::new(self.measure.get().0);
        for layer in [&self.still, &self.moving] {
            scene.shapes.extend_from_slice(&layer.scene.borrow().shapes);
        }
        scene
    }

    pub fn pointer(&self, gesture: Gesture, id: i32, event: &MouseEvent) -> Pointer {
        let (size, scale) = self.measure.get();
        let frame = self.frame.cast::<HtmlElement>();
        let corner = frame.as_ref().map(|frame| frame.get_bounding_client_rect());
        let (left, top) = corner.map_or((0.0, 0.0), |corner| (corner.left(), corner.top()));
        let at = Point::new(
            (f64::from(event.client_x()) - left) / scale,
            (f64::from(event.client_y()) - top) / scale,
        );
        let target = [&self.moving, &self.still]
            .iter()
            .find_map(|layer| layer.scene.borrow().target_at(at));
        if let Some(frame) = frame {
            let _ = frame.toggle_attribute_with_force("data-on-target", target.is_some());
        }
        Pointer {
            gesture,
            id,
            at,
            size,
            target,
        }
    }

    pub fn wheel_gesture(&self, event: &WheelEvent) -> Option<Gesture> {
        const DOUBLING_PX: f64 = 200.0;
        const LINE_PX: f64 = 30.0;
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL {
            1.0
        } else {
            LINE_PX
        };
        let (across, down) = (event.delta_x() * unit, event.delta_y() * unit);
        if across.abs() > down.abs() {
            return Some(Gesture::Pan { by: across });
        }
        let is_focused = gloo::utils::document().active_element() == self.frame.cast();
        (event.ctrl_key() || event.meta_key() || is_focused).then(|| Gesture::Zoom {
            factor: (-down / DOUBLING_PX).exp2(),
        })
    }
}
