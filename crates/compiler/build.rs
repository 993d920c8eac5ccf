//! Lists the library's headers, so that adding one takes no more than its file.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=library");
    let library = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("library");
    let mut paths = Vec::new();
    for folder in fs::read_dir(library)? {
        let folder = folder?.path();
        if folder.is_dir() {
            for header in fs::read_dir(folder)? {
                paths.push(header?.path());
            }
        }
    }
    paths.sort();
    let mut list = String::from("&[\n");
    for path in paths {
        let name = path.file_name().unwrap_or_default();
        writeln!(list, "({name:?}, include_str!({path:?})),")?;
    }
    fs::write(
        Path::new(&env::var("OUT_DIR")?).join("headers.rs"),
        list + "]",
    )?;
    Ok(())
}
