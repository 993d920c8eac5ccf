//! Packs recordings into one file, as those in `assets/recordings/` are.
//!
//!     cargo run -p blockwave-formats --example pack_recordings -- OUT.bwrec RECORDING...
//!
//! `FILE.bwrec#NAME` takes one recording out of a packed file.

use std::error::Error;
use std::{env, fs};

use blockwave_formats::recording::{self, Archive};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = env::args().skip(1);
    let output = arguments.next().filter(|path| path.ends_with(".bwrec"));
    let output = output.ok_or("name the .bwrec file to write, then the recordings")?;
    let mut recordings = Vec::new();
    for argument in arguments {
        match argument.split_once('#') {
            Some((path, name)) => recordings.push(Archive::open(&fs::read(path)?)?.get(name)?),
            None => recordings.extend(recording::read(&[(&argument, fs::read(&argument)?)])?),
        }
    }
    if recordings.is_empty() {
        return Err("name at least one recording".into());
    }
    Ok(fs::write(output, recording::pack(&recordings))?)
}
