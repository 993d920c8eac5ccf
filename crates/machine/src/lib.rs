//! Runs a compiled CUDA program: memory, the host, warps, counters and findings.
