use std::path::Path;

use blockwave_formats::link;
use blockwave_formats::project::{Contents, Project, Shelf, examples};

use crate::assert_refused;

const LINK_V1: &str = include_str!("../fixtures/program-link-v1.txt");
const SHELF_V1: &[u8] = include_bytes!("../fixtures/programs-v1.json");
const SOURCE: &str = "// 2 µs\n__global__ void k() {}\nint main() {}\n";

fn own(name: &str) -> Project {
    Project::new(name, SOURCE)
}

fn names(shelf: &Shelf) -> String {
    let names: Vec<&str> = shelf.projects().iter().map(|it| &*it.name).collect();
    names.join(" ")
}

#[test]
fn a_version_1_link_and_shelf_open() {
    let project = Project::unpack(&link::read(LINK_V1).unwrap().page["program"]).unwrap();
    assert_eq!((&*project.name, &*project.stdin), ("scale.cu", "14\n"));
    assert_eq!(project.argument_list().unwrap(), ["two words", "2"]);
    assert_eq!(project.text("scale.h"), Some("#define FACTOR 3\n"));
    assert_eq!(project.files[1].contents.bytes(), [255, 0, 13]);
    assert_eq!(project.gpu.preset.as_deref(), Some("v100"));
    assert_eq!(project.mps_percent, Some(25.0));
    assert_eq!(Project::unpack(&project.pack()).unwrap(), project);

    let shelf = Shelf::from_json(SHELF_V1).unwrap();
    assert_eq!(names(&shelf), "scale.cu main.cu");
    assert_eq!(shelf.projects()[0], project);
    assert_eq!(Shelf::from_json(shelf.to_json().as_bytes()).unwrap(), shelf);
}

#[test]
fn what_cant_be_read_says_why() {
    assert_refused(Project::from_json(br#"{"version":2,"x":1}"#), "newer");
    assert_refused(Shelf::from_json(br#"{"version":2}"#), "newer");
    assert_refused(Project::from_json(br#"{"version":1}"#), "damaged");
    assert_refused(Project::unpack(&own("a.cu").pack()[..30]), "cut short");
    let mut project = own("a.cu");
    project.gpu.sm_count = Some(0);
    assert_refused(Project::unpack(&project.pack()), "SM count");
    project.arguments = "'open".to_owned();
    assert_refused(project.argument_list(), "not closed");
}

#[test]
fn a_program_opens_however_it_was_saved() {
    let windows = SOURCE.replace('\n', "\r\n");
    let utf16 = format!("\u{feff}{windows}");
    for (name, bytes) in [
        ("A.CU", format!("\u{feff}{windows}").into_bytes()),
        ("a.cpp", SOURCE.chars().map(|it| it as u8).collect()),
        (
            "a.cu.txt",
            utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
    ] {
        let opened = own("old.cu").after_opening(&[(name, &bytes)]).unwrap();
        assert_eq!(opened, own(name));
    }
    let old = own("old.cu");
    assert_refused(old.after_opening(&[("a.cu", b"")]), "a.cu can't be opened");
    assert_refused(old.after_opening(&[("a.cu", b"{\\rtf1")]), "not plain text");
    assert_refused(old.after_opening(&[("a.raw", &[7; 1 << 20])]), "1 MiB");
}

#[test]
fn the_file_with_main_is_compiled_and_other_files_join_it() {
    let files: [(&str, &[u8]); 3] = [
        ("kernels.cu", b"__global__ void k() {}\r\n"),
        ("app.cu", SOURCE.as_bytes()),
        ("in.txt", b"1\r\n"),
    ];
    let project = own("old.cu").after_opening(&files).unwrap();
    assert_eq!(project.name, "app.cu");
    let header = project.header("../common/kernels.cu").unwrap();
    assert_eq!(header, ("kernels.cu", "__global__ void k() {}\n".into()));
    assert_eq!(project.files[1].contents, Contents::Bytes(b"1\r\n".into()));

    let more = project.after_opening(&[("book.h", b"int x;")]).unwrap();
    assert!(more.only_adds_to(&project));
    let changed = more.after_opening(&[("book.h", b"int y;")]).unwrap();
    assert!(changed.files.len() == 3 && !changed.only_adds_to(&more));
}

#[test]
fn the_shelf_keeps_the_users_own_work_and_not_the_examples_seen() {
    let mut shelf = Shelf::default();
    shelf.put(&own("a.cu"), None);
    for example in examples::all() {
        shelf.put(&example.project(), None);
    }
    shelf.put(&own("b.cu"), None);
    assert_eq!(names(&shelf), "b.cu a.cu");
    // Two windows edit the same project.
    shelf.put(&own("c.cu"), Some(&own("b.cu")));
    shelf.put(&own("d.cu"), Some(&own("b.cu")));
    shelf.put(&own("a.cu"), None);
    assert_eq!(names(&shelf), "a.cu d.cu c.cu");
}

#[test]
fn every_program_in_the_assets_is_an_example() {
    let programs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/programs");
    let folders = [programs.join("mistakes"), programs];
    for entry in folders.iter().flat_map(|it| it.read_dir().unwrap()) {
        let name = entry.unwrap().file_name().into_string().unwrap();
        if let Some(id) = name.strip_suffix(".cu") {
            assert!(examples::find(id).is_some(), "{name}");
        }
    }
}
