use serde_json::json;

use crate::blockwave;

const PASTES: &str = "../formats/tests/fixtures/pastes";

#[test]
fn json_has_the_promised_fields_and_null_for_the_unsaid() {
    let read = blockwave(
        &format!("import {PASTES}/device-query.txt {PASTES}/ptxas.txt --json"),
        "",
    )
    .json(0);
    let device = &read["devices"][0];
    let facts = ["name", "compute_capability", "sm_count"].map(|field| &device[field]);
    assert_eq!(json!(facts), json!(["Tesla T4", "7.5", 40]));
    let kernel = &read["kernels"][1];
    let fields = [
        "name",
        "demangled_name",
        "registers",
        "shared_bytes",
        "blocks",
        "threads",
    ];
    let facts = fields.map(|field| kernel.get(field).unwrap());
    assert_eq!(
        json!(facts),
        json!(["_Z5scalePff", "scale", 3, 28, null, null])
    );
}

#[test]
fn a_scenario_is_made_only_once_nothing_is_left_to_guess() {
    let command = format!("import {PASTES}/device-query.txt {PASTES}/ptxas.txt - --scenario");
    let launch = "reduce<<<400, 256>>>(a, b);";
    blockwave(&command, launch).is_refused_with("--device N");
    let chosen = format!("{command} --device 1 --kernel 1 --kernel 4");
    blockwave(&chosen, launch).is_refused_with("--block-us");
    let scenario = blockwave(&format!("{chosen} --block-us 100"), launch).stdout;
    blockwave("run -", &scenario).says(&["Tesla T4", "reduce<<<400, 256>>>"]);
}

#[test]
fn a_profile_is_compared() {
    blockwave(&format!("import {PASTES}/nsight.txt"), "").says(&["Blockwave", "carve-out in use"]);
}

#[test]
fn other_text_is_refused_with_the_list() {
    blockwave("import - --json", "hello").is_refused_with("ptxas -v");
}

#[test]
fn a_pasted_gpu_keeps_its_bandwidth() {
    let text = "Device 0: \"Quadro P4000\"\nCUDA Capability Major/Minor version number: 6.1\n\
                (014) Multiprocessors, (128) CUDA Cores/MP: 1792 CUDA Cores\n\
                Memory Clock rate: 3802 Mhz\nMemory Bus Width: 256-bit\nk<<<1, 32>>>";
    let read = blockwave("import - --json", text).json(0);
    assert_eq!(read["devices"][0]["bandwidth_gbs"], 243.328);
    let options = "--registers 8 --static-shared-bytes 0 --block-us 1";
    blockwave(&format!("import - --scenario {options}"), text).says(&["bandwidth_gbs = 243.328"]);
}
