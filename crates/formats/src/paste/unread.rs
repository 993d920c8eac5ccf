//! Names the parts of a text that are known, but not read.

use super::Reading;

/// What gives each away, and what to say of it.
const KINDS: [(&[&str], &str); 5] = [
    (
        &["NVIDIA-SMI "],
        "The table from nvidia-smi was not read, since it has no compute capability or SM count. deviceQuery prints both.",
    ),
    (
        &["GPU activities:"],
        "The summary from nvprof was not read, since it has no grid sizes. Run nvprof with --print-gpu-trace.",
    ),
    (
        &["cuda_gpu_kern_sum", "gpukernsum", "CUDA Kernel Statistics"],
        "The kernel summary from nsys was not read, since it has no grid sizes. Run nsys stats with --report cuda_gpu_trace.",
    ),
    (
        &["Self CUDA time total"],
        "The table from PyTorch's profiler was not read, since it has no grid sizes. Paste the file from export_chrome_trace.",
    ),
    (
        &[
            "cudaLaunchKernelEx(",
            "cuLaunchKernel(",
            "cuLaunchKernelEx(",
            "hipLaunchKernelGGL(",
            ".forall(",
        ],
        "Launches with cudaLaunchKernelEx, cuLaunchKernel, hipLaunchKernelGGL or forall were not read. Give their sizes as numbers.",
    ),
];

pub(super) fn name(source: &str, reading: &mut Reading) {
    for (marks, note) in KINDS {
        if marks.iter().any(|mark| source.contains(mark)) {
            reading.note(note);
        }
    }
}
