//! Saving any picture on screen as SVG or PNG.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use blockwave_scene::{Ink, Scene, Shape, svg};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::HtmlCanvasElement;
use yew::prelude::*;

use super::files;
use super::paint::{Palette, paint};

/// Sharp on a slide.
const PNG_ZOOM: f64 = 3.0;

/// A context that lists the pictures now on screen.
#[derive(Clone, Default)]
pub struct Pictures(Rc<RefCell<Vec<Weak<Listing>>>>);

/// The picture is listed for as long as this lives.
pub(super) struct Listing {
    name: AttrValue,
    scene: Box<dyn Fn() -> Scene>,
}

impl Pictures {
    pub(super) fn list(&self, name: AttrValue, scene: impl Fn() -> Scene + 'static) -> Rc<Listing> {
        let listing = Rc::new(Listing {
            name,
            scene: Box::new(scene),
        });
        let mut listings = self.0.borrow_mut();
        listings.retain(|listing| listing.strong_count() > 0);
        listings.push(Rc::downgrade(&listing));
        listing
    }
}

impl PartialEq for Pictures {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// Menu items for the pictures on screen when the menu opens.
#[component]
pub fn PictureExports() -> Html {
    let pictures = use_context::<Pictures>().unwrap_or_default();
    let listings: Vec<Rc<Listing>> = pictures
        .0
        .borrow()
        .iter()
        .filter_map(Weak::upgrade)
        .collect();
    let item = |listing: &Rc<Listing>, format: &str, save: fn(&Listing)| {
        let chosen = listing.clone();
        html!(<button type="button" onclick={move |_| save(&chosen)}>{format!("{} as {format}", listing.name)}</button>)
    };
    html! {
        for listing in &listings {
            {item(listing, "SVG", save_svg)}
            {item(listing, "PNG", save_png)}
        }
    }
}

fn save_svg(listing: &Listing) {
    let palette = Palette::default();
    let text = svg::write(&(listing.scene)(), &listing.name, &|ink| {
        palette.colour(ink)
    });
    files::save(
        &files::name(&listing.name, "svg"),
        "image/svg+xml",
        text.as_bytes(),
    );
}

fn save_png(listing: &Listing) {
    let mut scene = (listing.scene)();
    scene.shapes.insert(
        0,
        Shape::Fill {
            rect: scene.bounds(),
            radius: 0.0,
            ink: Ink::Panel,
        },
    );
    let address = || -> Result<String, JsValue> {
        let canvas: HtmlCanvasElement = gloo::utils::document()
            .create_element("canvas")?
            .unchecked_into();
        paint(&canvas, &scene, None, PNG_ZOOM, &Palette::default())?;
        canvas.to_data_url()
    };
    match address() {
        Ok(address) => files::download(&files::name(&listing.name, "png"), &address, None),
        Err(error) => web_sys::console::error_1(&error),
    }
}
