//! The programs that come with Blockwave.

use super::Project;

#[derive(Debug, PartialEq, Eq)]
pub struct Example {
    /// Its file's name, without `.cu`.
    pub id: &'static str,
    pub title: &'static str,
    pub source: &'static str,
    /// Large enough for the times to differ as they do on a real GPU.
    pub arguments: &'static str,
}

macro_rules! examples {
    ($folder:literal: $($id:literal $title:literal $(with $arguments:literal)?,)*) => {
        &[$(Example {
            id: $id,
            title: $title,
            source: include_str!(concat!("../../../../assets/", $folder, $id, ".cu")),
            arguments: concat!($($arguments)?),
        }),*]
    };
}

/// What a newcomer finds in the editor.
pub const FIRST: Example = Example {
    id: "square",
    title: "Squares: a first program",
    source: include_str!("../../../../assets/first-program.cu"),
    arguments: "",
};

/// Each list with its heading.
pub const GROUPS: [(&str, &[Example]); 4] = [
    (
        "First steps",
        examples! { "programs/":
            "hello" "Printing from a kernel",
            "vector_add" "Adding two vectors",
            "managed" "Managed memory and a grid-stride loop",
            "block_size" "Asking the GPU for its limits",
        },
    ),
    (
        "Blocks and SMs",
        examples! { "programs/":
            "mandelbrot" "Blocks with uneven work",
            "static_shares" "A fixed share for each SM",
            "wait_for_last" "Waiting for the last block",
            "overlap" "Copies and kernels in streams",
            "graph" "Many launches, and a graph",
        },
    ),
    (
        "Memory and warps",
        examples! { "programs/":
            "grid_stride" "From one thread to a full GPU",
            "transpose" "Three transposes" with "1024",
            "reduce" "Four ways to sum an array" with "2000000 256",
            "matmul" "Three matrix products" with "256",
            "scan" "Two scans",
            "stencil" "A stencil with a halo",
            "histogram" "A histogram with atomics",
            "stride_copy" "Strided and misaligned copies",
            "layout" "Structures and arrays",
            "divergence" "Threads that take different paths",
        },
    ),
    (
        "Find the mistake",
        examples! { "programs/mistakes/":
            "no_guard" "More threads than elements",
            "host_pointer" "A host pointer in a kernel",
            "never_copied" "Data that was never copied",
            "lost_update" "A lost update",
            "no_barrier" "A missing barrier",
            "barrier_in_branch" "A barrier inside a branch",
        },
    ),
];

pub fn all() -> impl Iterator<Item = &'static Example> {
    std::iter::once(&FIRST).chain(GROUPS.iter().flat_map(|(_, examples)| *examples))
}

pub fn find(id: &str) -> Option<&'static Example> {
    all().find(|example| example.id == id)
}

impl Example {
    pub fn project(&self) -> Project {
        Project {
            arguments: self.arguments.to_owned(),
            ..Project::new(&format!("{}.cu", self.id), self.source)
        }
    }
}
