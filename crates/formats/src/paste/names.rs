//! C++ kernel names, shortened to what tells kernels apart.

use std::fmt;

use cpp_demangle::{DemangleOptions, Symbol};

/// Back-references let a short symbol stand for a name of any length.
const LONGEST_BYTES: usize = 1000;
const SHORT_BYTES: usize = 60;

/// Demangled, without return type or parameters.
pub(super) fn displayed(name: &str) -> String {
    let bare = name.ends_with(')').then(|| in_signature(name)).flatten();
    demangled(bare.unwrap_or(name))
}

/// Also without namespaces, and cut short. Library kernels differ mostly in their template arguments.
pub(crate) fn brief(name: &str) -> String {
    let mut brief = String::new();
    let displayed = displayed(name);
    let mut parts = displayed.split("::").peekable();
    while let Some(part) = parts.next().filter(|_| brief.len() <= SHORT_BYTES) {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        brief += match parts.peek() {
            Some(_) => part
                .trim_end_matches("(anonymous namespace)")
                .trim_end_matches(is_word),
            None => part,
        };
    }
    shortened(&brief)
}

/// Library kernels have names that would fill a line of the playground.
pub(super) fn shortened(name: &str) -> String {
    match name.split_at(name.floor_char_boundary(SHORT_BYTES)) {
        (whole, "") => whole.to_owned(),
        (start, _) => format!("{start}…"),
    }
}

pub(super) fn demangled(name: &str) -> String {
    if !name.starts_with("_Z") || name.len() > 8 * LONGEST_BYTES {
        return name.to_owned();
    }
    let options = DemangleOptions::new()
        .no_params()
        .no_return_type()
        .hide_expression_literal_types();
    let mut written = Bounded(String::new());
    match Symbol::new(name).map(|symbol| symbol.structured_demangle(&mut written, &options)) {
        Ok(Ok(())) => written.0,
        _ if written.0.len() >= LONGEST_BYTES => written.0 + "…",
        _ => name.to_owned(),
    }
}

/// Source leaves out namespaces and deduced arguments, and has macros for numbers.
pub(super) fn may_be_one(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|name| name.split_once('<').unwrap_or((name, "")));
    let [names, arguments] = [[one.0, other.0], [one.1, other.1]];
    let [ours, theirs] = arguments.map(|all| {
        // Nsight Compute writes `(int)256`.
        let each = all
            .trim_end_matches('>')
            .split(',')
            .map(|it| it.rsplit(')').next().unwrap_or(it).trim());
        each.map(|it| {
            Some(it)
                .filter(|it| it.parse::<u64>().is_ok() || matches!(*it, "float" | "double" | "int"))
        })
    });
    names[0].rsplit(':').next() == names[1].rsplit(':').next()
        && ours
            .zip(theirs)
            .all(|(ours, theirs)| ours.zip(theirs).is_none_or(|it| it.0 == it.1))
}

/// `scan<int, 4>` from `void scan<int, 4>(int *, int)`.
pub(super) fn in_signature(signature: &str) -> Option<&str> {
    let signature = signature.trim();
    let name = split_last_group(signature).map_or(signature, |(before, _)| before);
    let mut depth = 0i32;
    let start = name.rfind(|c| {
        depth += i32::from(matches!(c, '>' | ')')) - i32::from(matches!(c, '<' | '('));
        c == ' ' && depth == 0
    });
    Some(&name[start.map_or(0, |space| space + 1)..]).filter(|name| !name.is_empty())
}

/// Splits `before (inside)` at the bracket that matches the last.
pub(super) fn split_last_group(text: &str) -> Option<(&str, &str)> {
    let open_ended = text.trim_end().strip_suffix(')')?;
    let mut depth = 1i32;
    let opening = open_ended.rfind(|c| {
        depth += i32::from(c == ')') - i32::from(c == '(');
        depth == 0
    })?;
    Some((open_ended[..opening].trim_end(), &open_ended[opening + 1..]))
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if self.0.len() >= LONGEST_BYTES {
            return Err(fmt::Error);
        }
        self.0.push_str(text);
        Ok(())
    }
}
