use serde_json::Value;

use crate::blockwave;

#[test]
fn json_has_the_promised_fields() {
    let arguments = "occupancy --cc 8.6 --threads 256 --registers 37 --shared-bytes 16384 --json";
    let answer = blockwave(arguments, "").json(0);
    assert_eq!(answer["blocks_per_sm"], 5);
    assert_eq!(answer["suggested_block_size"], 768);
    assert_eq!(answer.get("min_grid_size"), Some(&Value::Null));
}

#[test]
fn no_fit_is_a_result() {
    let arguments = "occupancy --cc 8.9 --threads 512 --registers 162";
    assert_eq!(
        blockwave(&format!("{arguments} --json"), "").json(0)["blocks_per_sm"],
        0
    );
    blockwave(arguments, "").says(&["cudaErrorLaunchOutOfResources", "suggests 384 threads"]);
}

#[test]
fn people_get_the_working_and_the_books_answer() {
    blockwave("occupancy --gpu a100 --threads 16x16 --registers 34", "").says(&[
        "holds 6 blocks at a time",
        "64 ÷ 8 = 8",
        "gets 7 blocks",
        "grid of at least 216",
    ]);
}

#[test]
fn bad_arguments_exit_with_2() {
    blockwave("occupancy --cc 8.5 --threads 32", "").is_refused_with("not a known compute");
    blockwave("occupancy --threads many", "").is_refused_with("is not a number");
    blockwave("occupancy --threads 0", "").is_refused_with("at least 1");
}
