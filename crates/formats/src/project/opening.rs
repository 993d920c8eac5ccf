//! Files that the user has picked or dropped.

use super::{Contents, File, Project};
use crate::{FormatError, encoding, limits};

const PROGRAM_ENDINGS: [&str; 5] = ["cu", "cpp", "cc", "cxx", "c"];
const HEADER_ENDINGS: [&str; 5] = ["h", "cuh", "hpp", "hh", "inl"];

/// Whether a file is source to compile. Some editors save `add.cu` as `add.cu.txt`.
pub fn is_program(name: &str, bytes: &[u8]) -> bool {
    let has_kernel = || encoding::decode(bytes, "file").is_ok_and(|it| it.contains("__global__"));
    ends_in(name, &PROGRAM_ENDINGS) || (ends_in(name, &["txt"]) && has_kernel())
}

impl Project {
    /// With a program among the files, they make a new project on the same GPU. Otherwise they join
    /// this one.
    pub fn after_opening(&self, files: &[(&str, &[u8])]) -> Result<Self, FormatError> {
        let mut programs = Vec::new();
        for (name, bytes) in files.iter().filter(|(name, bytes)| is_program(name, bytes)) {
            programs.push((*name, decode(name, bytes, "program")?));
        }
        let has_main = |text: &str| text.contains("main(") || text.contains("main (");
        let main = (programs.iter().find(|(_, text)| has_main(text))).or(programs.first());
        let Some((name, source)) = main else {
            return self.with_files(files);
        };
        Self::new(name, source).on_gpu_of(self).with_files(files)
    }

    /// Each file takes the place of any that has its name.
    pub fn with_files(&self, files: &[(&str, &[u8])]) -> Result<Self, FormatError> {
        let mut project = self.clone();
        for &(name, bytes) in files {
            if name == project.name {
                project.source = decode(name, bytes, "program")?;
                continue;
            }
            let is_source = ends_in(name, &HEADER_ENDINGS) || ends_in(name, &PROGRAM_ENDINGS);
            let contents = match is_source && !bytes.trim_ascii().is_empty() {
                true => Contents::Text(decode(name, bytes, "header")?),
                false => Contents::of_data(bytes),
            };
            project.files.retain(|file| file.name != name);
            let name = name.to_owned();
            project.files.push(File { name, contents });
        }
        if project.size_in_bytes() > limits::PROJECT_BYTES {
            return Err(FormatError::new(format!(
                "In the page, a program and its files may have {} MiB in all. For larger files, \
                 use the command “blockwave exec”.",
                limits::PROJECT_BYTES >> 20
            )));
        }
        Ok(project)
    }
}

fn decode(name: &str, bytes: &[u8], what: &str) -> Result<String, FormatError> {
    encoding::decode(bytes, what)
        .map_err(|error| FormatError::new(format!("{name} can't be opened. {error}")))
}

fn ends_in(name: &str, endings: &[&str]) -> bool {
    name.rsplit_once('.')
        .is_some_and(|(_, ending)| endings.iter().any(|it| it.eq_ignore_ascii_case(ending)))
}
