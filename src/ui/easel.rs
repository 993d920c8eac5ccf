//! Keeps a [`Canvas`](super::Canvas) painted as its pictures, size, theme and clock change.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use blockwave_scene::{Moment, Point, Scene, Size};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{HtmlCanvasElement, HtmlElement, ResizeObserver};
use yew::prelude::*;

use super::canvas::CanvasProps;
use super::paint::{Palette, paint};
use super::{Gesture, Picture, Pictures, Pointer, Theme};
use crate::run::Clock;

/// Scenes are laid out for this text size, and magnified where the stylesheet sets a larger one.
const NORMAL_FONT_PX: f64 = 14.0;

#[hook]
pub(super) fn use_painting(easel: &Rc<Easel>, props: &CanvasProps) {
    let theme = use_context::<Theme>();
    let pictures = use_context::<Pictures>();
    let handle = || easel.clone();
    let (easel, clock) = (handle(), props.clock.clone());
    use_effect_with(
        (props.still.clone(), props.moving.clone(), theme),
        move |(still, moving, theme)| {
            let is_restyled = easel.theme.replace(theme.clone()) != *theme;
            if is_restyled {
                easel.palette.take();
                easel.measure();
            }
            if *easel.moving.picture.borrow() != *moving {
                easel.moment.set(clock.as_ref().map(Clock::moment));
            }
            for (layer, picture) in [(&easel.still, still), (&easel.moving, moving)] {
                if layer.picture.replace(picture.clone()) != *picture || is_restyled {
                    easel.repaint(layer);
                }
            }
        },
    );
    let easel = handle();
    use_effect_with(props.clock.clone(), move |clock| {
        let subscription = clock.as_ref().map(|clock| {
            let watched = clock.clone();
            clock.subscribe(move || {
                if easel.moment.replace(Some(watched.moment())) != Some(watched.moment()) {
                    easel.repaint(&easel.moving);
                }
            })
        });
        || drop(subscription)
    });
    let easel = handle();
    use_effect_with(props.name.clone(), move |name| {
        let listing =
            pictures.map(|pictures| pictures.list(name.clone(), move || easel.whole_scene()));
        || drop(listing)
    });
    let easel = handle();
    use_effect_with((), move |()| {
        let frame = easel.frame.cast::<HtmlElement>();
        let on_resize = Closure::<dyn Fn()>::new(move || {
            if easel.measure() {
                easel.repaint(&easel.still);
                easel.repaint(&easel.moving);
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
    /// What `moving` was last painted for, since a new run also makes its clock tick.
    moment: Cell<Option<Moment>>,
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

    fn repaint(&self, layer: &Layer) {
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
        if let Err(error) = paint(
            &canvas,
            &scene,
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
