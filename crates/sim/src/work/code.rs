//! Each kernel as a student would write it.

use super::kernels::{CustomWork, Work};
use crate::text::{count, plural};

/// The parts of a kernel in CUDA C++, less the lines that work out `i`.
pub(crate) struct Listing {
    pub function: &'static str,
    pub parameters: &'static str,
    pub arguments: String,
    pub body: Vec<String>,
}

impl Listing {
    pub fn new(
        function: &'static str,
        parameters: &'static str,
        arguments: String,
        body: &[&str],
    ) -> Self {
        Self {
            function,
            parameters,
            arguments,
            body: body.iter().map(|line| (*line).to_owned()).collect(),
        }
    }
}

impl Work {
    /// For a menu.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Matmul { .. } => "Matrix product",
            Self::VectorAdd { .. } => "Vector add",
            Self::Fma { .. } => "Multiply-add chain",
            Self::Empty {} => "Empty kernel",
            Self::Custom(_) => "Describe your own",
        }
    }

    pub(crate) fn listing(&self) -> Listing {
        const THREE_ARRAYS: &str = "float *a, float *b, float *c, int n";
        match self {
            Self::Matmul { n } => Listing::new(
                "matmul",
                THREE_ARRAYS,
                format!("a, b, c, {n}"),
                &[
                    "if (i < n * n) {",
                    "  int row = i / n, col = i % n;",
                    "  float sum = 0;",
                    "  for (int k = 0; k < n; k++)",
                    "    sum += a[row*n+k] * b[k*n+col];",
                    "  c[i] = sum;",
                    "}",
                ],
            ),
            Self::VectorAdd { n } => Listing::new(
                "vector_add",
                THREE_ARRAYS,
                format!("a, b, c, {n}"),
                &["if (i < n)", "  c[i] = a[i] + b[i];"],
            ),
            Self::Fma { n, iterations } => Listing::new(
                "fma_chain",
                "float *out, int n, int iterations",
                format!("out, {n}, {iterations}"),
                &[
                    "if (i < n) {",
                    "  float x = i;",
                    "  for (int k = 0; k < iterations; k++)",
                    "    x = x * 0.999f + 0.5f;",
                    "  out[i] = x;",
                    "}",
                ],
            ),
            Self::Empty {} => Listing::new("empty", "", String::new(), &[]),
            Self::Custom(work) => described(work),
        }
    }
}

fn described(work: &CustomWork) -> Listing {
    Listing::new(
        "custom",
        "float *data, int n",
        format!("data, {}", work.n),
        &[
            "if (i < n) {",
            &format!(
                "  // {}, {} in a chain",
                plural(work.operations, "operation"),
                count(work.dependent_operations)
            ),
            &format!(
                "  // {} of memory, {}% from L1",
                plural(work.bytes, "byte"),
                work.cached_percent
            ),
            &format!("  // {} in a chain", plural(work.dependent_loads, "load")),
            "}",
        ],
    )
}
