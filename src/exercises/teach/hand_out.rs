//! A finished pack as one HTML file, a link or a pack file.

use yew::prelude::*;

use super::{NO_SECRETS, PackProps};
use crate::address;
use crate::exercises::tab_of;
use crate::ui::{CopyField, files};

#[component]
pub(super) fn HandOut(props: &PackProps) -> Html {
    let problem = use_state_eq(|| None::<String>);
    let address = address::of(&tab_of(&props.pack).into());
    let save_page = {
        let (pack, problem) = (props.pack.clone(), problem.clone());
        move |_| {
            let (pack, problem) = (pack.clone(), problem.clone());
            yew::platform::spawn_local(async move {
                let page = files::one_file_edition().await;
                let page = page
                    .and_then(|page| pack.inside_page(&page).map_err(|error| error.to_string()));
                let name = files::name(&pack.title, "html");
                problem.set(
                    page.map(|page| files::save(&name, "text/html", page.as_bytes()))
                        .err(),
                );
            });
        }
    };
    let pack = props.pack.clone();
    let save_file = move |_| {
        files::save(
            &files::name(&pack.title, "pack.toml"),
            "application/toml",
            pack.to_toml().as_bytes(),
        );
    };
    html! {
        <section class="card exercise">
            <h2>{"Hand it out"}</h2>
            <p>{"Choose any of the three, and keep a copy, because you need it for grading. Afterwards you can still mend points, \
                 tolerances and your own answers. Changing the title, the seed or a question makes it another pack."}</p>
            <h3>{"As one HTML file"}</h3>
            <p>{"The file holds all of Blockwave, with the pack inside. Students open it in a browser, with no network."}</p>
            <div class="actions"><button type="button" class="primary" onclick={save_page}>{"Save HTML file"}</button></div>
            if let Some(message) = &*problem { <p class="problem" role="alert">{message}</p> }
            <h3>{"As a link"}</h3>
            <CopyField label="A link that holds the whole pack" text={address.clone()} />
            if address.starts_with("file:") {
                <p>{"This page is open from your disk, so the link works only on this computer. For a class, make the link on a hosted copy."}</p>
            }
            <div class="actions"><a class="button" href={address}>{"Try it as a student"}</a></div>
            <h3>{"As a pack file"}</h3>
            <p>{"This is a small TOML file that you can edit. Students choose Open a pack."}</p>
            <div class="actions"><button type="button" onclick={save_file}>{"Save pack file"}</button></div>
            <p class="aside-note">{NO_SECRETS}</p>
        </section>
    }
}
