//! Things that appear over the page: menus, dialogs and notices.

use gloo::events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlElement, Node};
use yew::prelude::*;

use super::hooks::sets;
use super::icon::Icon;

#[derive(Properties, PartialEq)]
pub struct MenuProps {
    pub label: AttrValue,
    /// Buttons and links, which close the menu, and headings.
    pub children: Html,
}

#[component]
pub fn Menu(props: &MenuProps) -> Html {
    let is_open = use_state_eq(|| false);
    let (menu, button) = (use_node_ref(), use_node_ref());
    use_effect_with(is_open.clone(), {
        let menu = menu.clone();
        move |is_open| {
            let listen = |name| {
                let (menu, is_open) = (menu.clone(), is_open.clone());
                EventListener::new(&gloo::utils::document(), name, move |event| {
                    let target = event
                        .target()
                        .and_then(|target| target.dyn_into::<Node>().ok());
                    if !menu
                        .get()
                        .is_some_and(|menu| menu.contains(target.as_ref()))
                    {
                        is_open.set(false);
                    }
                })
            };
            let listeners = is_open.then(|| ["pointerdown", "focusin"].map(listen));
            || drop(listeners)
        }
    });
    let close = {
        let (is_open, button) = (is_open.clone(), button.clone());
        move || {
            is_open.set(false);
            button.cast::<HtmlElement>().map(|button| button.focus());
        }
    };
    let onkeydown = {
        let close = close.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                close();
            }
        }
    };
    let onclick = move |event: MouseEvent| {
        if event
            .target_unchecked_into::<Element>()
            .closest("button, a")
            .is_ok_and(|item| item.is_some())
        {
            close();
        }
    };
    html! {
        <div class="menu" ref={menu} {onkeydown}>
            <button type="button" ref={button} aria-expanded={is_open.to_string()} onclick={sets(&is_open, !*is_open)}>
                {&props.label}{Icon::Down}
            </button>
            if *is_open { <div class="menu-items" {onclick}>{props.children.clone()}</div> }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct DialogProps {
    pub title: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    /// The dialog stays mounted while closed, so that what was typed in it is kept.
    pub is_open: bool,
    pub on_close: Callback<()>,
    pub children: Html,
}

#[component]
pub fn Dialog(props: &DialogProps) -> Html {
    let node = use_node_ref();
    let was_opened = use_mut_ref(|| false);
    *was_opened.borrow_mut() |= props.is_open;
    use_effect_with(props.is_open, {
        let node = node.clone();
        move |is_open| match node.cast::<HtmlDialogElement>() {
            Some(dialog) if *is_open => open(&dialog),
            Some(dialog) => dialog.close(),
            None => {}
        }
    });
    html! {
        <dialog ref={node} class={props.class.clone()} aria-label={&props.title} onclose={props.on_close.reform(|_| ())}>
            if *was_opened.borrow() {
                <header>
                    <h2 tabindex="-1">{&props.title}</h2>
                    {Icon::Close.button("Close", props.on_close.reform(|_| ()))}
                </header>
                {props.children.clone()}
            }
        </dialog>
    }
}

/// The keyboard starts in the first field, or else at the title. A browser would pick Close.
fn open(dialog: &HtmlDialogElement) {
    let _ = dialog.show_modal();
    let find = |selector| dialog.query_selector(selector).ok()?;
    if let Some(start) = find("textarea, input:not([type=file])").or_else(|| find("h2")) {
        let _ = start.unchecked_into::<HtmlElement>().focus();
    }
}

#[derive(Properties, PartialEq)]
pub struct NoticeProps {
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub on_dismiss: Option<Callback<()>>,
    pub children: Html,
}

/// A message about something that went wrong.
#[component]
pub fn Notice(props: &NoticeProps) -> Html {
    html! {
        <div class={classes!("notice", props.class.clone())}>
            <div role="alert">{props.children.clone()}</div>
            if let Some(on_dismiss) = &props.on_dismiss {
                {Icon::Close.button("Dismiss", on_dismiss.reform(|_| ()))}
            }
        </div>
    }
}

#[derive(Properties, PartialEq)]
pub struct UndoNoticeProps {
    pub on_undo: Callback<()>,
    pub on_dismiss: Callback<()>,
    pub children: Html,
}

/// Says that something of the user's has just been replaced, and offers it back.
#[component]
pub fn UndoNotice(props: &UndoNoticeProps) -> Html {
    html! {
        <Notice class="undo-notice" on_dismiss={props.on_dismiss.clone()}>
            {props.children.clone()}{" "}
            <button type="button" onclick={props.on_undo.reform(|_| ())}>{"Undo"}</button>
        </Notice>
    }
}
