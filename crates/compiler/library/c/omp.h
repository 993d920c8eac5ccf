// OpenMP with one thread, for which its pragmas change nothing.
#pragma once

__host__ int __openmp_threads() { return __note("OpenMP has only one host thread here."), 1; }
__host__ int omp_get_num_threads() { return __openmp_threads(); }
__host__ int omp_get_max_threads() { return __openmp_threads(); }
__host__ int omp_get_num_procs() { return __openmp_threads(); }
__host__ int omp_get_thread_num() { return __openmp_threads() - 1; }
__host__ void omp_set_num_threads(int) { __openmp_threads(); }
__host__ void omp_set_dynamic(int) {}
__host__ double omp_get_wtime() { return __nanoseconds() * 1e-9; }
