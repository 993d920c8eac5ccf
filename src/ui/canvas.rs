//! A picture that fills its box, repaints itself outside the virtual DOM, and reports pointers.

use web_sys::HtmlElement;
use yew::prelude::*;

use super::easel::{Easel, Picture, use_painting};
use super::hooks::use_id;
use super::playhead::Playhead;
use super::pointer::{Gesture, Pointer};

#[derive(Properties, PartialEq)]
pub struct CanvasProps {
    /// Names the picture, also among the exports.
    pub name: AttrValue,
    /// The picture in words, and its keys.
    pub description: AttrValue,
    /// Painted when it changes.
    #[prop_or_default]
    pub still: Option<Picture>,
    /// Painted over `still`, and again whenever `playhead` moves.
    #[prop_or_default]
    pub moving: Option<Picture>,
    #[prop_or_default]
    pub playhead: Option<Playhead>,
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
    let description_id = use_id();
    let (still, moving) = (props.still.clone(), props.moving.clone());
    use_painting(
        &easel,
        props.name.clone(),
        still,
        moving,
        props.playhead.clone(),
    );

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
