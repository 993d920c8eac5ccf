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

#[test]
fn hard_pastes_give_the_right_readings() {
    let expected = include_str!("../../../formats/tests/fixtures/pastes/hard/expected.json");
    let expected: serde_json::Map<_, _> = serde_json::from_str(expected).unwrap();
    assert_eq!(expected.len(), 20);
    for (file, wanted) in expected {
        let read = blockwave(&format!("import {PASTES}/hard/{file} --json"), "").json(0);
        for list in ["devices", "kernels"] {
            let [read, wanted] = [&read, &wanted].map(|it| it[list].as_array().unwrap());
            assert_eq!(read.len(), wanted.len(), "{file}: {read:?}");
            for (read, wanted) in read.iter().zip(wanted) {
                for (field, value) in wanted.as_object().unwrap() {
                    assert_eq!(&read[field], value, "{field} in {file}");
                }
            }
        }
    }
}

#[test]
fn several_chosen_launches_are_several_kernels_with_their_own_figures() {
    let code = "reduce<<<400, 256>>>(a); clear<<<9, 32, 0, side>>>(a); reduce<<<2, 256>>>(a);";
    let command = format!(
        "import {PASTES}/ptxas.txt - --gpu t4 --block-us 10 --scenario --kernel 1 --kernel 4 --kernel 5 --kernel 6"
    );
    blockwave(&command, code).is_refused_with("--registers");
    let scenario = blockwave(&format!("{command} --kernel 3"), code).stdout;
    let kernels = blockwave_formats::scenario_file::read(scenario.as_bytes())
        .unwrap()
        .kernels;
    let figures: Vec<_> = kernels
        .iter()
        .map(|it| (it.blocks.unwrap().count(), it.registers.unwrap(), it.stream))
        .collect();
    assert_eq!(figures, [(400, 37, 0), (9, 8, 1), (2, 37, 0)]);
}

#[test]
fn a_pasted_cluster_size_goes_into_the_scenario() {
    let options = "--gpu h100-sxm --registers 8 --static-shared-bytes 0 --block-us 1";
    let code = "__global__ void __cluster_dims__(2, 2, 1) k() {} k<<<8, 32>>>();";
    blockwave(&format!("import - --scenario {options}"), code).says(&["cluster = 4"]);
}
