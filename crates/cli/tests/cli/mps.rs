use crate::blockwave;

#[test]
fn replies_go_to_standard_output_and_explanations_beside_it() {
    let lines = "\u{feff}nvidia-cuda-mps-control -d\r\n./a.out\r\n\r\n\
                 set_default_active_thread_percentage 25\r./a.out\r\n\
                 CUDA_MPS_ACTIVE_THREAD_PERCENTAGE=25 ./a.out";
    let outcome = blockwave("mps --gpu v100", lines);
    let replies =
        "multiProcessorCount: 80\n25.0\nmultiProcessorCount: 80\nmultiProcessorCount: 20\n";
    assert_eq!((outcome.status, &*outcome.stdout), (Some(0), replies));
    assert!(outcome.stderr.contains("only for the next server"));
    let quiet = blockwave("mps --gpu v100 --quiet", lines);
    assert_eq!(
        (quiet.status, &*quiet.stdout, &*quiet.stderr),
        (Some(0), replies, "")
    );
}

#[test]
fn a_misspelt_preset_gets_a_suggestion() {
    blockwave("mps --gpu v10", "").is_refused_with("Did you mean \"v100\"?");
}
