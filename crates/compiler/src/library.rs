//! The headers that programs see, which are written in the language itself.

const HEADERS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/headers.rs"));
/// Each line has a name that programs include, and then the header that stands for it.
const ALIASES: &str = include_str!("../library/aliases.txt");

/// Included before every program, as nvcc includes `cuda_runtime.h`.
pub(crate) const PRELUDE: &str = "prelude.h";

/// A header's own name, and its text. Courses keep NVIDIA's helpers in folders of many names, so
/// the last part of a path is tried too.
pub(crate) fn header(path: &str) -> Option<(&'static str, &'static str)> {
    let exactly = |name: &str| {
        let mut aliases = ALIASES.lines().filter_map(|line| line.split_once(' '));
        let alias = aliases.find(|(alias, _)| *alias == name);
        let name = alias.map_or(name, |(_, header)| header.trim());
        HEADERS.iter().find(|header| header.0 == name).copied()
    };
    let last_part = path.rsplit_once('/').filter(|_| path.ends_with(".h"));
    exactly(path).or_else(|| exactly(last_part?.1))
}
