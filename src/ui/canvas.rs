//! A picture that fills its box, repaints itself outside the virtual DOM, and reports pointers.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use blockwave_scene::{Point, Scene, Size, Target};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{HtmlCanvasElement, HtmlElement, ResizeObserver};
use yew::prelude::*;

use super::paint::{Palette, paint};
use super::{Pictures, Theme};
use crate::run::Clock;

/// Scenes are laid out for this text size, and magnified where the stylesheet sets a larger one.
const NORMAL_FONT_PX: f64 = 14.0;

/// Makes a scene for a size. Two are equal only if they are the same, so memoise a costly one.
#[derive(Clone)]
pub struct Picture(Rc<dyn Fn(Size) -> Scene>);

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

#[derive(Properties, PartialEq)]
pub struct CanvasProps {
    /// Names the picture, also among the exports.
    pub name: AttrValue,
    /// The picture in words, and its keys.
    pub description: AttrValue,
    /// Painted when it changes.
    #[prop_or_default]
    pub still: Option<Picture>,
    /// Painted over `still`, and again at each tick of `clock`.
    #[prop_or_default]
    pub moving: Option<Picture>,
    #[prop_or_default]
    pub clock: Option<Clock>,
    #[prop_or_default]
    pub on_pointer: Callback<Pointer>,
    /// Makes the picture focusable.
    #[prop_or_default]
    pub on_key: Option<Callback<KeyboardEvent>>,
    /// Whether the wheel zooms and pans instead of scrolling the page.
    #[prop_or_default]
    pub zooms: bool,
}

#[component]
pub fn Canvas(props: &CanvasProps) -> Html {
    let easel = use_memo((), |()| Easel::default());
    let description_id = super::use_id();
    use_painting(&easel, props);

    let report = |gesture: Gesture| {
        let (easel, on_pointer) = (easel.clone(), props.on_pointer.clone());
        move |event: PointerEvent| {
            if let Some(frame) = easel
                .frame
                .cast::<HtmlElement>()
                .filter(|_| gesture == Gesture::Down)
            {
                // Fails only for a pointer that has already gone.
                let _ = frame.set_pointer_capture(event.pointer_id());
            }
            on_pointer.emit(easel.pointer(gesture, event.pointer_id(), &event));
        }
    };
    let onclick = {
        let easel = easel.clone();
        props
            .on_pointer
            .reform(move |event: MouseEvent| easel.pointer(Gesture::Click, 0, &event))
    };
    let onwheel = props.zooms.then(|| {
        let (easel, on_pointer) = (easel.clone(), props.on_pointer.clone());
        Callback::from(move |event: WheelEvent| {
            if let Some(gesture) = easel.wheel_gesture(&event) {
                event.prevent_default();
                on_pointer.emit(easel.pointer(gesture, 0, &event));
            }
        })
    });
    html! {
        <>
            <div ref={&easel.frame} class={classes!("canvas", props.zooms.then_some("zooms"))}
                role={if props.on_key.is_some() { "application" } else { "img" }}
                aria-label={&props.name} aria-describedby={&description_id}
                tabindex={props.on_key.is_some().then_some("0")} onkeydown={props.on_key.clone()}
                onpointerdown={report(Gesture::Down)} onpointermove={report(Gesture::Move)}
                onpointerup={report(Gesture::Up)} onpointercancel={report(Gesture::Cancel)} {onclick} {onwheel}>
                if props.still.is_some() { <canvas ref={&easel.still.canvas} /> }
                if props.moving.is_some() { <canvas ref={&easel.moving.canvas} /> }
            </div>
            <p id={description_id} class="unseen">{&props.description}</p>
        </>
    }
}

#[hook]
fn use_painting(easel: &Rc<Easel>, props: &CanvasProps) {
    let theme = use_context::<Theme>();
    let pictures = use_context::<Pictures>();
    let handle = || easel.clone();
    let easel = handle();
    use_effect_with(
        (props.still.clone(), props.moving.clone(), theme),
        move |(still, moving, theme)| {
            let is_restyled = easel.theme.replace(theme.clone()) != *theme;
            if is_restyled {
                easel.palette.take();
                easel.measure();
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
        let subscription = clock
            .as_ref()
            .map(|clock| clock.subscribe(move || easel.repaint(&easel.moving)));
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
struct Easel {
    frame: NodeRef,
    still: Layer,
    moving: Layer,
    /// The scene's size, and CSS pixels for each of its units.
    measure: Cell<(Size, f64)>,
    theme: RefCell<Option<Theme>>,
    palette: RefCell<Palette>,
}

#[derive(Default)]
struct Layer {
    canvas: NodeRef,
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

    fn pointer(&self, gesture: Gesture, id: i32, event: &MouseEvent) -> Pointer {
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

    fn wheel_gesture(&self, event: &WheelEvent) -> Option<Gesture> {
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
