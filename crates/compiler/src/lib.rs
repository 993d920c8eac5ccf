//! Compiles CUDA C++ for the machine.
//!
//! `preprocess` makes tokens, `front` reads them into a typed tree, and `lower` makes instructions
//! of that. All three are recursive, and need a stack of [`STACK_BYTES`].

mod error;
mod front;
mod library;
mod limits;
mod literals;
mod lower;
mod precedence;
mod preprocess;
mod starter;
mod token;
mod tree;
mod types;

use blockwave_program::Program;

pub use self::error::CompileError;
use self::front::Front;
pub use self::front::{Survey, WrittenLaunch, survey};
use self::lower::Linker;
pub use self::starter::starter_main;

/// Enough for the deepest nesting that the compiler accepts, in an optimised build.
pub const STACK_BYTES: usize = 16 << 20;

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

pub fn compile(main: &SourceFile, options: &Options) -> Result<Program, CompileError> {
    let mut fronts = vec![read(main, options, false)?];
    // nvcc reads every program twice, but only `__CUDA_ARCH__` can make the two differ.
    if fronts[0].asks_for_architecture {
        fronts.push(read(main, options, true)?);
    }
    let mut linker = Linker::new(&mut fronts);
    let (program, failed_front) = (linker.link(), linker.failed_front);
    program.map_err(|failure| failure.into_error(&fronts[failed_front].sources))
}

fn read(main: &SourceFile, options: &Options, is_for_device: bool) -> Result<Front, CompileError> {
    let mut front = Front::new();
    match front
        .read(main, options, is_for_device)
        .and_then(|()| front.read_used_bodies())
    {
        Ok(()) => Ok(front),
        Err(failure) => Err(failure.into_error(&front.sources)),
    }
}
