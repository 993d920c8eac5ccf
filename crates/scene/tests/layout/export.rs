use blockwave_scene::{Ink, Label, Scene, svg};

use crate::DESK;

#[test]
fn names_stay_text_in_svg() {
    let mut scene = Scene::new(DESK);
    scene.label(Label::new("</text><script>a&b\u{0}", 0.0, 0.0));
    let file = svg::write(&scene, "<title>", &Ink::css_property);
    assert!(file.contains(r#"fill="--muted">&lt;/text&gt;&lt;script&gt;a&amp;b</text>"#));
    assert!(file.contains("<title>&lt;title&gt;</title>"));
}
