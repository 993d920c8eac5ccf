//! A program's whole run: the C library, the CUDA runtime and the report.
