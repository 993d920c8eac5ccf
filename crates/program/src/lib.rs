//! A compiled CUDA program: what the compiler writes and the machine runs.
//!
//! Host and device code are made of the same instructions, which work on numbered registers of 64
//! bits. A function that runs on both is compiled once for each.

pub mod arithmetic;
mod instruction;
pub mod maths;
pub mod pointer;
mod scalar;

use std::ops::Range;

pub use instruction::{
    Access, Address, Atomic, Barrier, Instruction, Register, Shuffle, Special, Vote,
};
pub use scalar::Scalar;

#[derive(Clone, Debug, Default)]
pub struct Program {
    /// The instructions of all functions. A jump names a position in this list.
    pub code: Vec<Instruction>,
    /// For each instruction, its position in `sites`.
    pub site_of: Vec<u32>,
    /// Lines of the user's files. The first stands for the library's own code, and there the line
    /// that matters is that of the nearest caller that has another site.
    pub sites: Vec<Site>,
    pub files: Vec<String>,
    pub functions: Vec<Function>,
    /// The functions whose address is taken, which every launched kernel's is.
    pub callables: Vec<Callable>,
    pub variables: Vec<Variable>,
    pub native_calls: Vec<NativeCall>,
    /// A host function of `argc` and `argv`. It sets up the global variables, calls `main`, and
    /// returns its result.
    pub start: u32,
    /// The position in `code` of that call of `main`.
    pub main_call: u32,
    /// What the user should know about how the program was read, in whole sentences.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    /// Position in the program's files. The main file is first.
    pub file: u32,
    /// From 1.
    pub line: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// As a profiler shows it, such as `tiled<1>`.
    pub name: String,
    pub site: u32,
    pub entry: u32,
    /// Its instructions are those from `entry` up to here.
    pub end: u32,
    /// The arguments arrive in the first registers, which the function may overwrite.
    pub parameters: u16,
    /// How many it uses, with the constants.
    pub registers: u16,
    /// The values of its last registers. No instruction writes to those.
    pub constants: Vec<u64>,
    /// The variables that [`Instruction::Frame`] counts in, as positions in the program's.
    pub frame: Vec<u32>,
    /// On the device, the user's variables that lie in registers, in the order of their declarations.
    pub shown: Vec<Shown>,
    /// On the device, where the last part of each `for` starts, such as `i++`.
    pub loop_steps: Vec<u32>,
}

/// A scalar variable, or one scalar of a small structure or array.
#[derive(Clone, Debug)]
pub struct Shown {
    pub name: String,
    pub register: Register,
    pub scalar: Scalar,
    /// For a pointer, the size of what it points to.
    pub pointee_bytes: Option<u64>,
    /// The positions in the code at which the register holds it.
    pub scope: Range<u32>,
}

/// What a function pointer points to.
#[derive(Clone, Debug, Default)]
pub struct Callable {
    pub name: String,
    pub host: Option<u32>,
    pub device: Option<u32>,
    pub kernel: Option<Kernel>,
}

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    pub function: u32,
    pub parameters: Vec<Parameter>,
    /// The shared variables that it or its callees name, dynamic ones too.
    pub shared_variables: Vec<u32>,
    pub static_shared_bytes: u32,
    /// From `__launch_bounds__`.
    pub most_threads: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    /// For a scalar, its type. Otherwise the argument is the address of `bytes` bytes on the host,
    /// and the kernel must be given the address of a copy that it can read.
    pub scalar: Option<Scalar>,
    pub bytes: u32,
    /// For a pointer, the size of what it points to.
    pub element_bytes: Option<u32>,
    /// For a pointer, the alignment of what it points to, and whether it is `__restrict__`.
    pub alignment: u32,
    pub is_restricted: bool,
    /// For a pointer to a structure.
    pub fields: Vec<Field>,
}

/// One of the numbers and pointers that a structure is made of. They are listed in order, and not at
/// all for a union or a large structure.
#[derive(Clone, Debug)]
pub struct Field {
    /// Such as `.position[1]`.
    pub path: String,
    pub offset: u64,
    pub scalar: Scalar,
    pub is_pointer: bool,
}

/// A variable that lies in memory. Most scalars and small structures lie in registers instead.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub storage: Storage,
    pub bytes: u64,
    /// Of an array's innermost element, or else of the whole variable.
    pub element_bytes: u32,
    /// For an array of arrays, the size of its innermost rows.
    pub row_bytes: Option<u64>,
    /// Of its elements, if they are structures.
    pub fields: Vec<Field>,
    pub site: u32,
}

/// The address of all but the last kind is [`pointer::to_object`] of the variable's position + 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    /// This and the next three start as zeros. Code before `main` may write to all four.
    Host,
    Device,
    Constant,
    Managed,
    /// A string literal, which both sides may read and neither may write.
    Text(Vec<u8>),
    /// Each block has its own, with no value at first.
    Shared,
    /// Every `extern __shared__` array is this one variable. The launch gives its size.
    DynamicShared,
    /// Each call of its function by each thread has its own. It counts as written, except after
    /// [`Instruction::Undefine`].
    Frame,
}

/// A call of a function that a library header declares `__native__`, or a launch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NativeCall {
    pub name: String,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Argument {
    /// After C's promotions, where it stands for `...`. A pointer or a reference is `U64`.
    pub scalar: Scalar,
    /// The variable that the source passes here, or whose address it passes. For messages.
    pub name: Option<String>,
    /// For a pointer, the size of what it pointed to, through any casts and further pointers.
    pub element_bytes: Option<u32>,
}

impl NativeCall {
    /// `kernel<<<…>>>(…)` first calls the header's `__configure_launch(grid, block, shared, stream)`.
    /// Then it makes this call, with the kernel's function pointer and its arguments.
    pub const LAUNCH: &str = "__launch";
    /// `malloc(bytes)` and `free(pointer)` serve `new`, `delete` and arrays of variable length.
    pub const ALLOCATE: &str = "malloc";
    pub const FREE: &str = "free";
    /// The size of the allocation that a pointer points into, or 0. `delete[]` counts with it.
    pub const SIZE: &str = "__allocation_size";
}
