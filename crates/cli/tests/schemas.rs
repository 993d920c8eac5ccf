//! The JSON Schemas in `assets/schemas/` come from the types. `./dev schemas` rewrites them.

use std::path::Path;

use schemars::{JsonSchema, schema_for};
use serde_json::json;

#[test]
fn the_scenario_schema_is_current() {
    check::<blockwave_sim::Scenario>("scenario");
}

#[test]
fn the_pack_schema_is_current() {
    check::<blockwave_course::pack::Pack>("pack");
}

fn check<T: JsonSchema>(name: &str) {
    let mut schema = schema_for!(T).to_value();
    // The reader ignores this field, by which an editor finds the schema.
    schema["properties"]["$schema"] = json!({"type": "string"});
    let generated = format!("{schema:#}\n");
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(format!("../../assets/schemas/{name}.schema.json"));
    if std::env::var_os("UPDATE_SCHEMAS").is_some() {
        std::fs::write(&path, &generated).expect("assets/schemas is writable");
    }
    let committed = std::fs::read_to_string(&path).unwrap_or_default();
    assert!(committed == generated, "{name} changed: run ./dev schemas");
}
