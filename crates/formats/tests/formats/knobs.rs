//! What a sweep can vary in a program, and a kernel's registers as people give them.

use blockwave_formats::project::{Knob, Project, registers};

const SOURCE: &str = "#define TILE 32 // 32 is a warp\r
#define TWICE(x) 2\r
#  define NAME text
  static constexpr int kRows = 8;
const int N = (1024);
const float kScale = 0.5f;
int count = 3;
int main(int argc, char **argv) { return atoi(argv[1]) + atoi(argv[2]) + atoi(argv[3]); }
";

fn project() -> Project {
    let mut project = Project::new("main.cu", SOURCE);
    project.arguments = "'two words' 64".to_owned();
    project
}

#[test]
fn the_knobs_are_the_numbers_that_can_be_changed() {
    let knobs = project().knobs();
    let labels: Vec<String> = knobs.iter().map(|it| it.0.label()).collect();
    assert_eq!(
        labels,
        [
            "Argument 2",
            "Argument 3",
            "TILE",
            "kRows",
            "N",
            "SM count",
            "MPS percentage"
        ]
    );
    assert_eq!(knobs[2].1, [8, 16, 32, 64]);
}

#[test]
fn a_knob_changes_its_own_number_and_nothing_else() {
    let with = |knob: Knob, value| project().with(&knob, value);
    let constant = |name: &str| with(Knob::Constant(name.to_owned()), 7).unwrap().source;
    assert_eq!(constant("TILE"), SOURCE.replace("TILE 32", "TILE 7"));
    assert_eq!(constant("kRows"), SOURCE.replace("= 8", "= 7"));
    assert_eq!(constant("N"), SOURCE.replace("1024", "7"));
    assert_eq!(
        with(Knob::Argument(3), 5).unwrap().argument_list().unwrap(),
        ["two words", "64", "5"]
    );
    assert_eq!(with(Knob::MpsPercent, 25).unwrap().mps_percent, Some(25.0));
    assert_eq!(
        with(Knob::MpsPercent, 101).unwrap_err().to_string(),
        "MPS percentage must be from 1 to 100."
    );
    assert!(with(Knob::SmCount, 0).is_err());
}

#[test]
fn registers_are_a_number_or_what_ptxas_printed() {
    let entry = |name: &str, count: u32| {
        format!(
            "ptxas info    : Compiling entry function '{name}' for 'sm_90'\n\
             ptxas info    : Used {count} registers, used 1 barriers, 2048 bytes smem\n"
        )
    };
    let both = entry("_Z5tiledPKfS0_Pfi", 40) + &entry("_Z10along_rowsPKfS0_Pfi", 32);
    for text in [
        " 40 ",
        "ptxas info    : Used 40 registers, 376 bytes cmem[0]",
        "40 registers",
        &both,
        &both.replace('\n', " "),
    ] {
        assert_eq!(registers(text, "tiled<16>").ok(), Some(40), "{text}");
    }
    let refusal = |text: &str| registers(text, "sum").unwrap_err().to_string();
    assert_eq!(refusal("300"), "A thread has from 1 to 255 registers.");
    assert_eq!(
        refusal(&both),
        "This text doesn't give the registers of sum."
    );
    let mut project = project();
    project.registers.insert("sum".to_owned(), 40);
    assert_eq!(Project::unpack(&project.pack()).unwrap(), project);
}
