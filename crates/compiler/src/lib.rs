//! Compiles CUDA C++ for the machine.

use blockwave_program::Program;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

pub struct Options<'a> {
    /// The value of `__CUDA_ARCH__`, such as 900.
    pub architecture: u32,
    /// Finds one of the user's headers, from the name of the including file and the name in the
    /// `#include`.
    pub find_header: &'a dyn Fn(&str, &str) -> Option<SourceFile>,
}

/// The first thing that keeps a program from being compiled. It shows as `FILE:LINE:COLUMN: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileError {
    pub file: String,
    /// From 1, like the column, which counts characters.
    pub line: u32,
    pub column: u32,
    pub message: String,
    /// The text of that line.
    pub source_line: String,
    /// The program may be valid CUDA, and uses something that Blockwave doesn't have.
    pub is_unsupported: bool,
}

impl std::fmt::Display for CompileError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)
    }
}

pub fn compile(main: &SourceFile, _options: &Options) -> Result<Program, CompileError> {
    unimplemented!("{}", main.name)
}

/// For source with a kernel and no `main`: the text of a small `main` to add after it.
pub fn starter_main(_main: &SourceFile, _options: &Options) -> Option<String> {
    None
}
