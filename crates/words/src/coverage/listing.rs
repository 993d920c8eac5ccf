//! Each kernel as a student would write it.

use blockwave_base::text::{count, plural};
use blockwave_scenario::work::{CustomWork, Work};

/// The parts of a kernel in CUDA C++, less the lines that work out `i`.
pub(super) struct Listing {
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

    pub fn of(work: &Work) -> Self {
        const THREE_ARRAYS: &str = "float *a, float *b, float *c, int n";
        match work {
            Work::Matmul { n } => Self::new(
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
            Work::VectorAdd { n } => Self::new(
                "vector_add",
                THREE_ARRAYS,
                format!("a, b, c, {n}"),
                &["if (i < n)", "  c[i] = a[i] + b[i];"],
            ),
            Work::Fma { n, iterations } => Self::new(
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
            Work::Empty {} => Self::new("empty", "", String::new(), &[]),
            Work::Custom(work) => described(work),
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
