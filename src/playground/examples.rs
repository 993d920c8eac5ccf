use blockwave_sim::Scenario;
use yew::prelude::*;
#[derive(Properties, PartialEq)]
pub struct ExamplesProps {
    pub on_scenario: Callback<Scenario>,
}
#[component]
pub fn Examples(props: &ExamplesProps) -> Html {
    html!(<crate::ui::Menu label="Examples"><button type="button" onclick={props.on_scenario.reform(|_| Scenario::default())}>{"Three waves on the classroom GPU"}</button></crate::ui::Menu>)
}
