//! Paints a scene on a canvas, in the stylesheet's colours.

use std::cell::RefCell;
use std::collections::BTreeMap;

use blockwave_scene::svg::{DASH, FONT_FAMILY};
use blockwave_scene::{Anchor, Ink, Label, Point, Rect, Scene, Shape};
use gloo::utils::{document, window};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, HtmlElement};

/// The present theme's colours, looked up once each.
#[derive(Default)]
pub(super) struct Palette(RefCell<BTreeMap<Ink, String>>);

impl Palette {
    pub fn colour(&self, ink: Ink) -> String {
        self.0
            .borrow_mut()
            .entry(ink)
            .or_insert_with(|| resolve(ink).unwrap_or_default())
            .clone()
    }
}

/// A real property turns any way of writing a colour into `rgb(…)`, which every reader of SVG knows.
/// An unseen element lends its own.
fn resolve(ink: Ink) -> Option<String> {
    let probe: HtmlElement = document().query_selector("title").ok()??.dyn_into().ok()?;
    probe
        .style()
        .set_property("color", &format!("var({})", ink.css_property()))
        .ok()?;
    let colour = window()
        .get_computed_style(&probe)
        .ok()??
        .get_property_value("color")
        .ok();
    probe.remove_attribute("style").ok()?;
    colour
}

/// `zoom` is the number of the canvas's pixels for each of the scene's. With `damage`, the canvas
/// already shows the scene everywhere else.
pub(super) fn paint(
    canvas: &HtmlCanvasElement,
    scene: &Scene,
    damage: Option<Vec<Rect>>,
    zoom: f64,
    palette: &Palette,
) -> Result<(), JsValue> {
    let (width, height) = (
        (scene.size.width * zoom).round(),
        (scene.size.height * zoom).round(),
    );
    let is_resized = (canvas.width(), canvas.height()) != (width as u32, height as u32);
    let damage = damage.filter(|_| !is_resized);
    if damage.as_ref().is_some_and(Vec::is_empty) {
        return Ok(());
    }
    if is_resized {
        canvas.set_width(width as u32);
        canvas.set_height(height as u32);
    }
    let context: CanvasRenderingContext2d = canvas
        .get_context("2d")?
        .ok_or(JsValue::NULL)?
        .unchecked_into();
    context.set_transform(zoom, 0.0, 0.0, zoom, 0.0, 0.0)?;
    context.save();
    // Whole pixels, or the clip's own smoothed edge would show.
    let snapped = |rect: Rect| {
        let (x, y) = (
            (rect.x * zoom).floor() / zoom,
            (rect.y * zoom).floor() / zoom,
        );
        Rect::new(
            x,
            y,
            (rect.right() * zoom).ceil() / zoom - x,
            (rect.bottom() * zoom).ceil() / zoom - y,
        )
    };
    let whole = || vec![scene.bounds().inset(-1.0)];
    let boxes: Vec<Rect> = damage
        .unwrap_or_else(whole)
        .into_iter()
        .map(snapped)
        .collect();
    context.begin_path();
    for rect in &boxes {
        context.rect(rect.x, rect.y, rect.width, rect.height);
        context.clear_rect(rect.x, rect.y, rect.width, rect.height);
    }
    context.clip();
    let mut brush = Brush {
        context,
        palette,
        fill: None,
        stroke: None,
        font: None,
        anchor: None,
    };
    let mut wanted = scene.shapes.iter().filter(|shape| shape.touches(&boxes));
    let painted = wanted.try_for_each(|shape| brush.draw(shape));
    brush.context.restore();
    painted
}

/// Remembers the context's settings, since each change passes a string to the browser to parse.
struct Brush<'a> {
    context: CanvasRenderingContext2d,
    palette: &'a Palette,
    fill: Option<Ink>,
    stroke: Option<Ink>,
    font: Option<(f64, u32)>,
    anchor: Option<Anchor>,
}

impl Brush<'_> {
    fn draw(&mut self, shape: &Shape) -> Result<(), JsValue> {
        match shape {
            Shape::Fill { rect, radius, ink } => {
                self.fill_with(*ink);
                if *radius > 0.0 {
                    self.trace(*rect, *radius)?;
                    self.context.fill();
                } else {
                    self.context
                        .fill_rect(rect.x, rect.y, rect.width, rect.height);
                }
            }
            Shape::Outline {
                rect,
                radius,
                ink,
                width,
            } => {
                self.trace(*rect, *radius)?;
                self.stroke_with(*ink, *width);
            }
            Shape::Lines {
                segments,
                ink,
                width,
                dashed,
            } => self.lines(segments, *ink, *width, *dashed)?,
            Shape::Text(label) => self.text(label)?,
        }
        Ok(())
    }

    fn trace(&self, rect: Rect, radius: f64) -> Result<(), JsValue> {
        self.context.begin_path();
        self.context
            .round_rect_with_f64(rect.x, rect.y, rect.width, rect.height, radius)
    }

    fn lines(
        &mut self,
        segments: &[[Point; 2]],
        ink: Ink,
        width: f64,
        dashed: bool,
    ) -> Result<(), JsValue> {
        self.context.begin_path();
        for [from, to] in segments {
            self.context.move_to(from.x, from.y);
            self.context.line_to(to.x, to.y);
        }
        if dashed {
            self.context
                .set_line_dash(&js_sys::Array::of1(&DASH.into()))?;
        }
        self.stroke_with(ink, width);
        if dashed {
            self.context.set_line_dash(&js_sys::Array::new())?;
        }
        Ok(())
    }

    fn text(&mut self, label: &Label) -> Result<(), JsValue> {
        self.fill_with(label.ink);
        let font = (label.size, label.weight());
        if self.font.replace(font) != Some(font) {
            self.context
                .set_font(&format!("{} {}px {FONT_FAMILY}", font.1, font.0));
        }
        if self.anchor.replace(label.anchor) != Some(label.anchor) {
            self.context.set_text_align(match label.anchor {
                Anchor::Start => "left",
                Anchor::Middle => "center",
                Anchor::End => "right",
            });
        }
        // A wide font is narrowed, so that the text stays in the room that the layout gave it.
        self.context.fill_text_with_max_width(
            &label.text,
            label.at.x,
            label.baseline(),
            label.width(),
        )
    }

    fn fill_with(&mut self, ink: Ink) {
        if self.fill.replace(ink) != Some(ink) {
            self.context.set_fill_style_str(&self.palette.colour(ink));
        }
    }

    fn stroke_with(&mut self, ink: Ink, width: f64) {
        if self.stroke.replace(ink) != Some(ink) {
            self.context.set_stroke_style_str(&self.palette.colour(ink));
        }
        self.context.set_line_width(width);
        self.context.stroke();
    }
}
