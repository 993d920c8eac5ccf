use proptest::prelude::*;

use super::*;

const START: &str = "nvidia-cuda-mps-control -d";

fn console(preset: &str) -> Console {
    let spec = GpuSpec {
        preset: Some(preset.to_owned()),
        ..GpuSpec::default()
    };
    Console::new(&spec).unwrap()
}

/// The reply to the last line.
fn after(console: &mut Console, lines: &[&str]) -> Reply {
    let mut replies: Vec<Reply> = lines.iter().map(|line| console.run(line)).collect();
    replies.pop().unwrap()
}

/// In the recording, `---` starts afresh, `>` and `$` are typed, and the rest was printed.
#[test]
fn replays_the_h100_recording() {
    const RECORDED_SERVER: &str = "743";
    let recording = include_str!("h100-transcript.txt");
    let mut console = console("h100-sxm");
    let mut replayed = String::new();
    for line in recording
        .lines()
        .filter(|line| line.starts_with(['-', '>', '$']))
    {
        replayed += &format!("{line}\n");
        if let Some(start) = line.strip_prefix("--- ") {
            console.run("quit");
            console.run(start);
            continue;
        }
        let pid = console.server().map_or(0, |server| server.pid).to_string();
        let reply = console.run(&line.replace(RECORDED_SERVER, &pid));
        assert!(!reply.explanation.0.is_empty(), "{line} is not explained");
        assert_eq!(reply.grade, Some(Grade::Measured), "{line}");
        for printed in &reply.lines {
            replayed += if *printed == pid {
                RECORDED_SERVER
            } else {
                printed
            };
            replayed += "\n";
        }
    }
    assert_eq!(replayed, recording);
}

#[test]
fn a_default_set_too_late_waits_for_the_next_server() {
    let mut v100 = console("v100");
    let late = [
        START,
        "./a.out",
        "set_default_active_thread_percentage 25",
        "./a.out",
    ];
    let reply = after(&mut v100, &late);
    assert_eq!(reply.lines, ["multiProcessorCount: 80"]);
    assert!(
        reply
            .explanation
            .to_string()
            .contains("only for the next server")
    );
    let reply = after(&mut v100, &["shutdown_server 1001", "./a.out"]);
    assert_eq!(reply.lines, ["multiProcessorCount: 20"]);
}

#[test]
fn running_clients_keep_their_limit_and_share_the_run() {
    let mut v100 = console("v100");
    let change = "echo \"set_active_thread_percentage 1001 50\" | sudo nvidia-cuda-mps-control";
    after(&mut v100, &[START, "./a.out &", change, "./a.out"]);
    assert_eq!(v100.run("get_client_list 1001").lines, ["1002"]);
    let scenario = v100.scenario(&Kernel::timed(1, 32, 1.0)).unwrap();
    let percents: Vec<_> = scenario.processes.iter().map(|p| p.mps_percent).collect();
    assert_eq!(percents, [Some(100.0), Some(50.0)]);
    assert_eq!(scenario.kernels.len(), 2);
    assert!(
        after(&mut v100, &["wait", "get_client_list 1001"])
            .lines
            .is_empty()
    );
}

#[test]
fn contexts_reread_the_variable_only_when_told_to_and_only_downwards() {
    let mut v100 = console("v100");
    let export = format!("export {PERCENT_VARIABLE}=50");
    let launch = "./a.out --context-percent 25 --context-percent=75";
    let reply = after(&mut v100, &[START, &export, launch]);
    assert_eq!(reply.lines[1..], ["context 1: 40 SMs", "context 2: 40 SMs"]);
    let reply = v100.run(&format!("{PER_CONTEXT_VARIABLE}=1 {launch}"));
    assert_eq!(reply.lines[1..], ["context 1: 20 SMs", "context 2: 40 SMs"]);
    let unset = format!("unset {PERCENT_VARIABLE}");
    assert_eq!(
        after(&mut v100, &[&unset, "./a.out"]).lines,
        ["multiProcessorCount: 80"]
    );
}

#[test]
fn a_count_of_sms_is_rounded_up_and_needs_mps() {
    let mut v100 = console("v100");
    let launch = "./a.out --context-sms 21";
    assert!(v100.run(launch).lines[1].ends_with("UNSUPPORTED_EXEC_AFFINITY"));
    assert_eq!(
        after(&mut v100, &[START, launch]).lines[1],
        "context 1: 22 SMs"
    );
}

#[test]
fn older_gpus_say_what_they_lack() {
    assert!(
        console("gtx-480")
            .run(START)
            .explanation
            .to_string()
            .contains("needs compute")
    );
    let mut maxwell = console("maxwell-5sm");
    let reply = after(
        &mut maxwell,
        &[START, &format!("{PERCENT_VARIABLE}=20 ./a.out &")],
    );
    assert_eq!(reply.lines, ["multiProcessorCount: 5"]);
    assert!(
        reply
            .explanation
            .to_string()
            .contains("need compute capability 7.0")
    );
    assert!(after(&mut maxwell, &["./a.out &"; 15]).launched);
    assert_eq!(
        maxwell.run("./a.out").lines,
        ["cudaErrorDevicesUnavailable"]
    );
}

#[test]
fn slips_get_advice() {
    let mut v100 = console("v100");
    v100.run(START);
    for (line, advice) in [
        ("get_sever_list", "Did you mean get_server_list?"),
        ("set_active_thread_percentage 25", "SERVER_PID PERCENT"),
        (
            "CUDA_MPS_ACTIVE_THREADS_PERCENTAGE=25 ./a.out",
            "check its spelling",
        ),
        ("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE=25", "export"),
    ] {
        let explanation = v100.run(line).explanation.to_string();
        assert!(explanation.contains(advice), "{line}: {explanation}");
    }
}

#[test]
fn other_programs_get_no_made_up_reply() {
    for has_daemon in [false, true] {
        let mut h100 = console("h100-sxm");
        if has_daemon {
            h100.run(START);
        }
        let before = h100.clone();
        for line in [
            "nvidia-smi",
            "sudo /usr/bin/nvidia-smi -i 0 -c EXCLUSIVE_PROCESS",
            "python",
            "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE=25 python train.py",
            "mpirun -np 4 ./a.out",
            "julia run.jl",
            "./train.sh --epochs 3",
            "ps -ef | grep mps",
            "echo $CUDA_MPS_PIPE_DIRECTORY",
            "nvidia-cuda-mps-control -d -S",
            "nvidia-cuda-mps-control --static-partitioning -d",
            "nvidia-cuda-mps-control -d -p 3",
            "nvidia-cuda-mps-control -v",
        ] {
            let reply = h100.run(line);
            assert_eq!((&reply.lines, reply.grade), (&vec![], None), "{line}");
            assert!(
                reply.explanation.to_string().contains("doesn't simulate"),
                "{line}"
            );
            assert_eq!(h100, before, "{line}");
        }
    }
}

#[test]
fn only_what_was_recorded_is_graded_measured() {
    let least = format!("{PERCENT_VARIABLE}=1 ./a.out");
    for (preset, line, grade) in [
        ("h100-sxm", least.as_str(), Some(Grade::Measured)),
        ("v100", "./a.out", Some(Grade::Reported)),
        ("v100", &least, Some(Grade::Assumed)),
        ("h100-sxm", "./a.out --context-sms 8", Some(Grade::Reported)),
        ("h100-sxm", "./train", Some(Grade::Assumed)),
        (
            "h100-sxm",
            "CUDA_VISIBLE_DEVICES=1 ./a.out",
            Some(Grade::Assumed),
        ),
        ("h100-sxm", "get_server_list now", Some(Grade::Assumed)),
        ("h100-sxm", "shutdown_server all", Some(Grade::Assumed)),
        ("h100-sxm", "julia", None),
    ] {
        let reply = after(&mut console(preset), &[START, line]);
        assert_eq!(reply.grade, grade, "{line} on {preset}");
    }
}

#[test]
fn a_program_finds_only_the_daemon_in_its_pipe_directory() {
    let mut v100 = console("v100");
    let start = format!("CUDA_MPS_PIPE_DIRECTORY=/tmp/mine {PERCENT_VARIABLE}=25 {START}");
    let reply = after(&mut v100, &[&start, "./a.out"]);
    assert_eq!(reply.lines, ["multiProcessorCount: 80"]);
    assert!(reply.explanation.to_string().contains("/tmp/mine"));
    let export = "export CUDA_MPS_PIPE_DIRECTORY=/tmp/mine/";
    let reply = after(&mut v100, &[export, "./a.out &"]);
    assert_eq!(reply.lines, ["multiProcessorCount: 20"]);
    let another = ["unset CUDA_MPS_PIPE_DIRECTORY", START, "./a.out", "quit"];
    after(&mut v100, &another);
    assert!(v100.clients()[0].is_running);
}

#[test]
fn a_static_partition_is_no_misspelling() {
    let lines = [START, "CUDA_MPS_SM_PARTITION=GPU-1/a ./a.out"];
    let words = after(&mut console("v100"), &lines).explanation.to_string();
    assert!(words.contains("does reserve SMs") && !words.contains("spelling"));
}

#[test]
fn the_h100_took_48_clients() {
    let mut h100 = console("h100-sxm");
    h100.run(START);
    assert!(after(&mut h100, &["./a.out &"; 48]).launched);
    let reply = h100.run("./a.out");
    assert_eq!(reply.lines, ["cudaErrorDevicesUnavailable"]);
    assert!(reply.explanation.to_string().contains("60 with"));
}

#[test]
fn the_tx2_starts_no_daemon() {
    let mut tx2 = console("jetson-tx2");
    assert!(tx2.run(START).explanation.to_string().contains("Jetson"));
    assert_eq!(tx2.daemon(), None);
}

fn any_line() -> impl Strategy<Value = String> {
    let words = "(nvidia-cuda-mps-control -d|\\./a\\.out|--context-sms|--context-percent|&|\\||echo|quit\
        |kill|wait|export|shutdown_server|set_(default_)?active_thread_percentage|100[1-4]\
        |CUDA_MPS_ACTIVE_THREAD_PERCENTAGE=[0-9.e-]{0,4}|[0-9]{1,10}|nan|inf|\\PC{0,4})";
    proptest::collection::vec(words, 0..4).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_context_ever_exceeds_its_client(lines in proptest::collection::vec(any_line(), 0..40)) {
        let mut h100 = console("h100-sxm");
        h100.run(START);
        for line in lines {
            h100.run(&line);
            for Client { limit, contexts, .. } in h100.clients() {
                prop_assert!((1..=132).contains(&limit.sm_count));
                prop_assert!(contexts.iter().all(|context| context.sm_count <= limit.sm_count));
            }
        }
    }
}
