//! A block watched step by step: its lanes, its accesses, its cells and its mistakes.

use std::rc::Rc;

use blockwave_replay::{Replay, Standing, lanes_of, words};
use blockwave_runtime::{Execution, Setup, Watch};

use crate::{compile, example, h100, run};

fn replay_with(source: &str, setup: Setup, launch: usize, block: u64) -> Replay {
    let program = compile(source, &setup).unwrap_or_else(|error| panic!("{error}"));
    let watch = Some(Watch { launch, block });
    let mut execution =
        Execution::new(Rc::new(program), Setup { watch, ..setup }).expect("a usable setup");
    while !execution.step() {}
    execution.take_replay().expect("a replay")
}

fn replay(source: &str, launch: usize, block: u64) -> Replay {
    replay_with(source, h100(), launch, block)
}

/// Each variable, in the first two active lanes.
fn variables(replay: &Replay, step: usize) -> String {
    let step = &replay.steps[step];
    let shown = step.values.iter().map(|value| {
        let variable = &replay.variables[value.variable];
        let each = lanes_of(step.active)
            .take(2)
            .map(|lane| words::value(replay, variable, value.row[lane]));
        format!("{}={}", variable.name, each.collect::<Vec<_>>().join("/"))
    });
    shown.collect::<Vec<_>>().join(" ")
}

fn array(replay: &Replay, name: &str) -> usize {
    (replay.arrays.iter().position(|it| it.name == name)).expect("an array of that name")
}

const BRANCHES: &str = "__device__ float2 pair(float x) {
      float2 both = {x, -x};
      return both;
    }
    __global__ void kernel(float *out) {
      int i = blockIdx.x * 40 + threadIdx.x;
      float *own = out + i;
      if (i % 4 == 0) {
        int quarter = i / 4;
        *own = quarter;
      } else {
        *own = pair(i).y;
      }
    }
    int main() { float *out; cudaMalloc(&out, 4 * 40 * 500000); kernel<<<BLOCKS, 40>>>(out); }";

#[test]
fn a_warp_goes_line_by_line_with_its_masks_and_the_variables_in_scope() {
    let replay = replay(&BRANCHES.replace("BLOCKS", "3"), 0, 2);
    let steps = &replay.warps[0].steps;
    let path: Vec<_> = steps
        .iter()
        .map(|&it| {
            (
                replay.steps[it].site.line,
                replay.steps[it].active.count_ones(),
            )
        })
        .collect();
    assert_eq!(
        path,
        [
            (6, 32),
            (7, 32),
            (8, 32),
            (9, 8),
            (10, 8),
            (12, 24),
            (2, 24),
            (3, 24),
            (12, 24)
        ]
    );
    assert_eq!(
        variables(&replay, steps[1]),
        "out=out/out i=80/81 own=&out[80]/&out[81]"
    );
    assert_eq!(
        variables(&replay, steps[4]),
        "out=out/out i=80/84 own=&out[80]/&out[84] quarter=20/21"
    );
    assert!(variables(&replay, steps[6]).ends_with("x=81/82 both.x=81/82 both.y=-81/-82"));
    assert_eq!(
        variables(&replay, steps[8]),
        "out=out/out i=81/82 own=&out[81]/&out[82]"
    );
    assert_eq!(
        words::step(&replay, steps[3]).to_string(),
        "Only 8 of the 32 lanes have done line 9. A branch has masked the other 24, but the step still takes the same time."
    );
    let other = replay.in_warp(steps[4], 1).expect("a step");
    assert_eq!(
        (replay.steps[other].site.line, replay.steps[other].alive),
        (10, 0xff)
    );
    assert_eq!(
        replay.previous(steps[4]).and_then(|it| replay.next(it)),
        Some(steps[4])
    );
}

#[test]
fn any_block_of_a_sampled_grid_can_be_watched() {
    let setup = Setup {
        budget: Some(20_000_000),
        ..h100()
    };
    let replay = replay_with(&BRANCHES.replace("BLOCKS", "500000"), setup, 0, 333_333);
    assert!(variables(&replay, 0).ends_with("i=13333320/13333321"));
}

#[test]
fn an_access_says_what_it_costs_and_what_would_be_best() {
    let sentences = |launch| {
        let replay = replay(&example("transpose.cu"), launch, 5);
        let accesses = replay.steps.iter().flat_map(|step| &step.accesses);
        let mut sentences: Vec<_> = accesses
            .map(|it| words::access(&replay, it).to_string())
            .collect();
        sentences.sort();
        sentences.dedup();
        sentences
    };
    assert_eq!(
        sentences(0),
        [
            "This warp reads 128 bytes of in. They lie in 4 sectors of 32 bytes, which is the fewest possible.",
            "This warp writes 128 bytes of out, but they lie in 32 sectors of 32 bytes. Side by side from the start of a sector, they would need 4."
        ]
    );
    assert!(sentences(1).iter().any(
        |it| it.contains("Bank 0 is asked for 32 different words") && it.contains("32 passes")
    ));
    assert!(sentences(2).iter().all(|it| !it.contains("Bank ")));
}

#[test]
fn a_cell_knows_its_writer_and_its_inputs_through_shared_memory() {
    let replay = replay(&example("transpose.cu"), 1, 1);
    let shapes: Vec<_> = replay
        .arrays
        .iter()
        .map(|it| (it.name.as_str(), it.width))
        .collect();
    assert_eq!(
        shapes,
        [("in", Some(128)), ("tile", Some(32)), ("out", Some(128))]
    );
    let story = |cell, step| {
        words::cell(&replay, (array(&replay, "out"), cell), Some(128), step).to_string()
    };
    let last = replay.steps.len() - 1;
    assert_eq!(
        story(33 * 128 + 2, Some(last)),
        "out[4226], in row 33 and column 2, is 289.0. Thread (2, 1) of block (1, 0) wrote it on line 21, from in[289] and tile[65]."
    );
    assert!(
        story(33 * 128 + 2, Some(0))
            .ends_with("is 0.0. Thread (2, 1) of block (1, 0) will write it on line 21.")
    );
    assert!(story(127, None).ends_with("Thread (31, 0) of block (0, 3) wrote it on line 21."));

    let product = self::replay(&example("matmul.cu"), 0, 0);
    let story = words::cell(
        &product,
        (array(&product, "C"), 0),
        None,
        Some(product.steps.len() - 1),
    );
    assert!(
        story
            .to_string()
            .ends_with("from 72 cells of A and 72 cells of B."),
        "{story}"
    );
}

#[test]
fn the_other_warps_wait_at_the_barrier_that_a_warp_comes_to() {
    let replay = replay(&example("transpose.cu"), 1, 0);
    let barrier = replay
        .next_where(replay.warps[3].steps[0], |it| it.ends_at_barrier)
        .expect("a barrier");
    let site = replay.steps[barrier].site;
    let standings = |step| [2, 3, 4].map(|warp| replay.standing(warp, step));
    assert_eq!(
        standings(barrier),
        [
            Standing::WaitsAt(site),
            Standing::At(site),
            Standing::NotStarted
        ]
    );
    let after = replay.next(barrier).expect("a further step");
    assert_eq!(
        [0, 2].map(|it| standings(after)[it]),
        [Standing::Ended, Standing::At(site)]
    );
}

#[test]
fn every_mistake_in_a_kernel_opens_on_its_line_with_its_thread_active() {
    for name in [
        "no_guard",
        "host_pointer",
        "never_copied",
        "lost_update",
        "no_barrier",
        "barrier_in_branch",
    ] {
        let source = example(&format!("mistakes/{name}.cu"));
        let finding = run(&source).findings.remove(0);
        assert_eq!(
            finding.parties.len(),
            1 + usize::from(matches!(finding.kind, "race" | "divergent-barrier"))
        );
        for party in finding
            .parties
            .iter()
            .take(1 + usize::from(finding.kind == "race"))
        {
            let replay = replay(&source, party.watch.launch, party.watch.block);
            let found = (finding.kind, finding.parties[0].site);
            let step = &replay.steps[replay
                .moment(found, party.site, party.thread, party.place)
                .expect("a step")];
            assert_eq!(
                (step.site, step.warp as u64),
                (party.site, party.thread / 32),
                "{name}"
            );
            assert_eq!(step.active >> (party.thread % 32) & 1, 1, "{name}");
        }
    }
}

#[test]
fn a_mistake_in_a_loop_opens_in_the_round_that_makes_it() {
    let source = "__global__ void sum(int *a) {
          for (int k = 0; k <= 10; k++)
            a[k] = k;
        }
        int main() { int *a; cudaMalloc(&a, 40); sum<<<1, 1>>>(a); }";
    let (party, replay) = (run(source).findings[0].parties[0], replay(source, 0, 0));
    let step = replay.moment(
        ("out-of-bounds", party.site),
        party.site,
        party.thread,
        None,
    );
    let step = step.expect("a step");
    assert_eq!(variables(&replay, step), "a=a k=10");
    let story = words::step(&replay, step).to_string();
    assert!(story.contains("1 lane tried to write where it is not allowed. Lane 0 asked for a[10], and the array has 10 ints."), "{story}");
}

#[test]
fn a_long_warp_is_cut_and_says_so() {
    let replay = replay(&example("grid_stride.cu"), 0, 0);
    let last = replay.steps.len() - 1;
    assert!(
        words::step(&replay, last)
            .to_string()
            .ends_with("keeps only the first 65,536 steps of each warp.")
    );
}

#[test]
fn a_round_of_a_loop_on_one_line_shows_the_counter_that_it_used() {
    let replay = replay(&example("transpose.cu"), 0, 0);
    let rounds = replay.warps[0]
        .steps
        .iter()
        .filter(|&&it| !replay.steps[it].accesses.is_empty());
    let counters: Vec<String> = rounds
        .filter_map(|&it| Some(variables(&replay, it).rsplit_once(' ')?.1.to_owned()))
        .collect();
    assert_eq!(counters, ["j=0/0", "j=8/8", "j=16/16", "j=24/24"]);
}

#[test]
fn an_array_of_structures_has_a_cell_for_each_field_with_its_own_type() {
    let source = "struct Body { char kind; float x[2]; int id; double mass; };
        __global__ void fill(Body *p, int *raw) {
          __shared__ Body tile[2];
          Body *own = p + threadIdx.x;
          float *y = &own->x[1];
          tile[threadIdx.x] = Body{'a', {0.5f, 1.5f}, -7, 2.25};
          *own = tile[threadIdx.x];
          raw[threadIdx.x] = 1;
          ((float *)raw)[2 + threadIdx.x] = *y;
        }
        int main() { Body *bodies; int *raw; cudaMalloc(&bodies, 48); cudaMalloc(&raw, 16); fill<<<1, 2>>>(bodies, raw); }";
    let replay = replay(source, 0, 0);
    let last = replay.steps.len() - 1;
    assert!(variables(&replay, last).ends_with("own=p/&p[1] y=&p[0].x[1]/&p[1].x[1]"));
    let first_sentence = |name, cell, step| {
        let story = words::cell(&replay, (array(&replay, name), cell), None, step).to_string();
        story.split(". ").next().unwrap_or_default().to_owned()
    };
    let expected = [
        ".kind is 97",
        ".x[0] is 0.5",
        ".x[1] is 1.5",
        ".id is -7",
        ".mass is 2.25",
    ];
    for (name, step) in [("p", None), ("p", Some(last)), ("tile", Some(last))] {
        let stories = [5, 6, 7, 8, 9].map(|cell| first_sentence(name, cell, step));
        assert_eq!(stories, expected.map(|it| format!("{name}[1]{it}")));
    }
    let bodies = &replay.arrays[array(&replay, "p")];
    assert_eq!(words::size(bodies, None), "2 structures of 5 fields");
    assert_eq!(bodies.alias.as_deref(), Some("bodies"));
    assert!(first_sentence("raw", 2, None).ends_with("so its value is not shown"));
}

#[test]
fn a_function_s_parameters_do_not_show_before_its_call() {
    let source = "__device__ int twice(int v) {
          return 2 * v;
        }
        __global__ void kernel(int *a) {
          int i = threadIdx.x + 1;
          a[0] = twice(i);
        }
        int main() { int *a; cudaMalloc(&a, 4); kernel<<<1, 1>>>(a); }";
    let replay = replay(source, 0, 0);
    assert_eq!(
        [0, 1].map(|step| variables(&replay, step)),
        ["a=a i=1", "a=a i=1 v=1"]
    );
}
