//! The launches that a profiler has traced: PyTorch's JSON, and the tables of `nsys stats` and `nvprof`.

pub(super) mod pytorch;
pub(super) mod tables;
