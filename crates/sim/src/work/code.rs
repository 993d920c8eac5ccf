//! Each kernel as a student would write it.

use super::kernels::{CustomWork, Work};
use crate::scenario::Dim;
use crate::text::{count, plural};

/// Lines are kept short enough for the page's inspector.
const INDEX: &str = "  int i = blockIdx.x * blockDim.x\n        + threadIdx.x;";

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

    /// The kernel in CUDA C++, for a one-dimensional launch.
    pub fn code(&self) -> String {
        let (parameters, body) = match self {
            Self::Matmul { .. } => (
                "float *a, float *b, float *c, int n",
                [
                    "  if (i < n * n) {",
                    "    int row = i / n, col = i % n;",
                    "    float sum = 0;",
                    "    for (int k = 0; k < n; k++)",
                    "      sum += a[row*n+k] * b[k*n+col];",
                    "    c[i] = sum;",
                    "  }",
                ]
                .join("\n"),
            ),
            Self::VectorAdd { .. } => (
                "float *a, float *b, float *c, int n",
                "  if (i < n)\n    c[i] = a[i] + b[i];".to_owned(),
            ),
            Self::Fma { .. } => (
                "float *out, int n, int iterations",
                [
                    "  if (i < n) {",
                    "    float x = i;",
                    "    for (int k = 0; k < iterations; k++)",
                    "      x = x * 0.999f + 0.5f;",
                    "    out[i] = x;",
                    "  }",
                ]
                .join("\n"),
            ),
            Self::Empty {} => return "__global__ void empty() {}".to_owned(),
            Self::Custom(work) => ("float *data, int n", described(work)),
        };
        let name = self.function();
        format!("__global__ void {name}(\n  {parameters}\n) {{\n{INDEX}\n{body}\n}}")
    }

    /// The line that launches [`Self::code`].
    pub fn launch_code(&self, grid: Dim, block: Dim) -> String {
        let arguments = match self {
            Self::Matmul { n } | Self::VectorAdd { n } => format!("a, b, c, {n}"),
            Self::Fma { n, iterations } => format!("out, {n}, {iterations}"),
            Self::Empty {} => String::new(),
            Self::Custom(work) => format!("data, {}", work.n),
        };
        format!("{}<<<{grid}, {block}>>>({arguments});", self.function())
    }

    fn function(&self) -> &'static str {
        match self {
            Self::VectorAdd { .. } => "vector_add",
            Self::Fma { .. } => "fma_chain",
            other => other.id(),
        }
    }
}

fn described(work: &CustomWork) -> String {
    format!(
        "  if (i < n) {{\n    // {}, {} in a chain\n    // {} of memory, {}% from L1\n    // {} in a chain\n  }}",
        plural(work.operations, "operation"),
        count(work.dependent_operations),
        plural(work.bytes, "byte"),
        work.cached_percent,
        plural(work.dependent_loads, "load")
    )
}
