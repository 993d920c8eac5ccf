//! Writes a scene as a standalone SVG file.

use crate::{Anchor, Ink, Label, Rect, Scene, Shape};

pub const FONT_FAMILY: &str = "Inter, system-ui, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif";

/// Lengths of a dashed line's strokes and gaps.
pub const DASH: f64 = 4.0;

/// `colour` gives the CSS colour of each ink.
pub fn write(scene: &Scene, title: &str, colour: &dyn Fn(Ink) -> String) -> String {
    let (width, height) = (scene.size.width.ceil(), scene.size.height.ceil());
    let mut lines = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONT_FAMILY}">"#
        ),
        format!("<title>{}</title>", escape(title)),
        format!(
            r#"<rect width="100%" height="100%" fill="{}"/>"#,
            colour(Ink::Panel)
        ),
    ];
    lines.extend(scene.shapes.iter().map(|shape| element(shape, colour)));
    lines.push("</svg>\n".to_owned());
    lines.join("\n")
}

fn element(shape: &Shape, colour: &dyn Fn(Ink) -> String) -> String {
    match shape {
        Shape::Fill { rect, radius, ink } => {
            format!(
                r#"<rect {} fill="{}"/>"#,
                placed(*rect, *radius),
                colour(*ink)
            )
        }
        Shape::Outline {
            rect,
            radius,
            ink,
            width,
        } => format!(
            r#"<rect {} fill="none" stroke="{}" stroke-width="{width}"/>"#,
            placed(*rect, *radius),
            colour(*ink)
        ),
        Shape::Lines {
            segments,
            ink,
            width,
            dashed,
        } => {
            let path: Vec<String> = segments
                .iter()
                .map(|[from, to]| format!("M{:.2} {:.2}L{:.2} {:.2}", from.x, from.y, to.x, to.y))
                .collect();
            let dashes = if *dashed {
                format!(r#" stroke-dasharray="{DASH}""#)
            } else {
                String::new()
            };
            format!(
                r#"<path d="{}" stroke="{}" stroke-width="{width}"{dashes}/>"#,
                path.concat(),
                colour(*ink)
            )
        }
        Shape::Text(label) => text(label, &colour(label.ink)),
    }
}

fn placed(rect: Rect, radius: f64) -> String {
    let Rect {
        x,
        y,
        width,
        height,
    } = rect;
    format!(r#"x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}" rx="{radius:.1}""#)
}

fn text(label: &Label, colour: &str) -> String {
    let anchor = match label.anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    format!(
        r#"<text x="{:.2}" y="{:.2}" font-size="{:.1}" font-weight="{}" text-anchor="{anchor}" fill="{colour}">{}</text>"#,
        label.at.x,
        label.baseline(),
        label.size,
        label.weight(),
        escape(&label.text)
    )
}

/// XML can't hold control characters at all, even escaped.
fn escape(text: &str) -> String {
    let legal =
        |character: &char| !character.is_control() && !matches!(character, '\u{fffe}' | '\u{ffff}');
    let text: String = text.chars().filter(legal).collect();
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
