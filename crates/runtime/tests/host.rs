//! Each program in `host/` must print what it prints when the system's C++ compiler builds it.
//!
//! That output is kept beside the program, as `NAME.txt`. `BLOCKWAVE_UPDATE_HOST=1` writes it anew
//! with `c++`, and `BLOCKWAVE_HOST=WORD` takes only the programs with that word in their name.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::rc::Rc;
use std::{env, fs};

use blockwave_compiler::{Options, SourceFile, compile};
use blockwave_runtime::{Execution, Report, Setup};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[test]
fn programs_print_what_the_system_compiler_makes_them_print() {
    let programs = programs().unwrap();
    assert!(!programs.is_empty());
    let failure = |path: &PathBuf| Some(format!("{}: {}", path.display(), check(path).err()?));
    let failures: Vec<String> = programs.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn every_header_compiles_alone() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../compiler/library/std");
    for entry in fs::read_dir(folder).unwrap() {
        let header = entry.unwrap().file_name().into_string().unwrap();
        if let Err(error) = run(format!("#include <{header}>\nint main() {{}}")) {
            panic!("<{header}>: {error}");
        }
    }
}

fn programs() -> Outcome<Vec<PathBuf>> {
    let word = env::var("BLOCKWAVE_HOST").unwrap_or_default();
    let mut programs = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/host"))? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".cu") && name.contains(&word) {
            programs.push(entry.path());
        }
    }
    programs.sort();
    Ok(programs)
}

fn check(program: &Path) -> Outcome<()> {
    let stored = program.with_extension("txt");
    if env::var_os("BLOCKWAVE_UPDATE_HOST").is_some() {
        fs::write(&stored, system_output(program)?)?;
    }
    let expected = fs::read_to_string(stored)?;
    let report = run(fs::read_to_string(program)?)?;
    if report.exit_code != Some(0) || !report.findings.is_empty() {
        return Err(format!("{:?} {:?}", report.ending, report.findings).into());
    }
    if report.stdout == expected {
        return Ok(());
    }
    let pairs = expected.split('\n').zip(report.stdout.split('\n'));
    let differences = pairs.filter(|(wanted, got)| wanted != got);
    let shown: Vec<String> = differences
        .map(|(wanted, got)| format!("\n  c++:       {wanted}\n  Blockwave: {got}"))
        .collect();
    Err(format!("the output differs{}", shown.concat()).into())
}

fn run(text: String) -> Outcome<Report> {
    let source = SourceFile {
        name: "main.cu".into(),
        text,
    };
    let options = Options {
        architecture: 900,
        find_header: &|_, _| None,
    };
    let program = compile(&source, &options).map_err(|error| error.to_string())?;
    let setup = Setup {
        budget: Some(Setup::PAGE_BUDGET),
        ..Setup::default()
    };
    let mut execution = Execution::new(Rc::new(program), setup)?;
    while !execution.step() {}
    Ok(execution.report())
}

fn system_output(program: &Path) -> Outcome<Vec<u8>> {
    // Some programs write files, so they run in a folder of their own.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("host");
    fs::create_dir_all(&folder)?;
    let binary = folder.join("program");
    let mut build = Command::new("c++");
    build.args(["-std=c++17", "-w", "-x", "c++"]);
    output_of(build.arg(program).arg("-o").arg(&binary))?;
    output_of(Command::new(binary).current_dir(folder))
}

fn output_of(command: &mut Command) -> Outcome<Vec<u8>> {
    let output = command.stdin(Stdio::null()).output()?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Err(format!("{command:?} failed: {message}").into());
    }
    Ok(output.stdout)
}
