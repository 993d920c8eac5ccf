use crate::blockwave;

const CLASSROOM: &str =
    r#"{"version": 1, "kernels": [{"blocks": 72, "threads": 256, "block_us": 100}]}"#;

#[test]
fn a_sweep_is_a_csv_row_for_each_value() {
    let outcome = blockwave("sweep - --knob sms --values 9,4", CLASSROOM);
    assert_eq!(
        outcome.stdout,
        "sms,outcome,total_us,grid_blocks,blocks_per_sm,occupancy,slot_use,measured_us,serial_us,\
         suggested,plateau,note\n\
         4,finished,500,72,4,1,0.9,,,,,\n\
         9,finished,200,72,4,1,1,,,,,\n"
    );
}

#[test]
fn the_block_size_sweep_has_its_marks_and_measurements() {
    let outcome = blockwave("sweep #v=1&gpu=maxwell-5sm&kernel=matmul&n=1000", "");
    outcome.says(&["\n1024,finished,", ",977,2,1,", ",43435,,yes,yes,\n"]);
}

#[test]
fn a_refused_launch_is_a_row_with_its_reason() {
    blockwave("sweep - --values 1024;1025", CLASSROOM).says(&[
        "\n1024,finished,300,18,",
        "\n1025,launch-error,,,,,,,,,,\"A block has at most 1,024",
    ]);
}

#[test]
fn unusable_arguments_are_refused() {
    blockwave("sweep - --knob thread", CLASSROOM).is_refused_with("threads, blocks, sms");
    blockwave("sweep - --values 2.5", CLASSROOM).is_refused_with("whole");
    blockwave("sweep - --kernel 1", CLASSROOM).is_refused_with("the scenario has 1 kernel");
    blockwave("sweep - --knob mps --values 101", CLASSROOM).is_refused_with("at most 100");
}

#[test]
fn chunks_streams_partitions_and_clusters_can_be_swept() {
    for (file, knob, values, rows) in [
        (
            "copies-overlap",
            "chunks",
            "1,4",
            ["\n1,finished,1200,", "\n4,finished,600,"],
        ),
        (
            "copies-overlap",
            "streams",
            "1,2",
            ["\n1,finished,1200,", "\n2,finished,700,"],
        ),
        (
            "partitions-rounding",
            "green",
            "17,132",
            ["\n17,finished,220", "\n132,finished,400."],
        ),
        (
            "clusters-of-16",
            "mig",
            "1,7",
            ["\n1,finished,80", "\n7,finished,200."],
        ),
        (
            "clusters-of-16",
            "cluster",
            "2,16",
            ["\n2,finished,100,", "\n16,finished,200."],
        ),
    ] {
        blockwave(
            &format!("sweep ../../assets/scenarios/{file}.toml --knob {knob} --values {values}"),
            "",
        )
        .says(&rows);
    }
}
