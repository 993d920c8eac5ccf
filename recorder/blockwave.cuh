// Records where and when each block of your own kernel runs. See docs/recorder.md.
//
//   __global__ void my_kernel(...) {
//     BLOCKWAVE_RECORD();                      // first line of the kernel
//     ...
//   }
//
//   blockwave::Recorder recorder(my_kernel, grid, block, dynamic_shared_bytes);
//   my_kernel<<<grid, block, dynamic_shared_bytes>>>(...);
//   recorder.save("my_kernel.recording.json");
//
// The kernel and its Recorder must be in the same .cu file.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "blockwave_recording.hpp"

#define BLOCKWAVE_RECORD() const blockwave::BlockTimer blockwave_block_timer

namespace blockwave {

__device__ inline unsigned long long clock_ns() {
  unsigned long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
  return now;
}

__device__ inline unsigned sm_id() {
  unsigned sm;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  return sm;
}

__device__ inline size_t block_index() {
  return (size_t{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

__device__ inline unsigned thread_index() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

inline cudaError_t describe_device(Device& device) {
  int id = 0;
  cudaDeviceProp properties{};
  cudaError_t error = cudaGetDevice(&id);
  if (error == cudaSuccess) error = cudaGetDeviceProperties(&properties, id);
  std::snprintf(device.name, sizeof device.name, "%s", properties.name);
  device.major = properties.major;
  device.minor = properties.minor;
  device.sm_count = properties.multiProcessorCount;
  return error;
}

// Each .cu file gets its own copy, since device symbols are not linked across files by default.
namespace {  // NOLINT(build/namespaces_headers)

struct Log {
  Stamp* stamps;
  size_t blocks;
};

__constant__ Log current_log;

// Each warp stamps its own end as it leaves, so an early `return` needs no barrier.
class BlockTimer {
 public:
  __device__ BlockTimer() {
    if (thread_index() != 0 || block_index() >= current_log.blocks) return;
    Stamp& stamp = current_log.stamps[block_index()];
    stamp.start_ns = clock_ns();
    stamp.sm = sm_id();
  }

  __device__ ~BlockTimer() {
    const bool leads = thread_index() % warpSize == __ffs(__activemask()) - 1;
    if (!leads || block_index() >= current_log.blocks) return;
    atomicMax(&current_log.stamps[block_index()].end_ns, clock_ns());
  }
};

// Records the last launch of `kernel` between its construction and `save`.
class Recorder {
 public:
  template <class Function>
  Recorder(Function* kernel, dim3 grid, dim3 block, size_t dynamic_shared_bytes = 0) {
    cudaFuncAttributes attributes{};
    ok(cudaFuncGetAttributes(&attributes, kernel));
    kernel_.blocks = {grid.x, grid.y, grid.z};
    kernel_.threads = {block.x, block.y, block.z};
    kernel_.registers = attributes.numRegs;
    kernel_.shared_bytes = static_cast<int>(attributes.sharedSizeBytes + dynamic_shared_bytes);
    log_.blocks = count(kernel_.blocks);
    if (ok(cudaMalloc(&log_.stamps, bytes())) && ok(cudaMemset(log_.stamps, 0, bytes()))) {
      ok(cudaMemcpyToSymbol(current_log, &log_, sizeof log_));
      ok(cudaDeviceSynchronize());
    }
  }

  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  ~Recorder() {
    const Log off{};
    cudaMemcpyToSymbol(current_log, &off, sizeof off);
    cudaFree(log_.stamps);
  }

  // Waits for the GPU and writes the recording. On failure, says why on stderr and returns false.
  bool save(const std::string& path) {
    std::vector<Stamp> stamps(log_.blocks);
    Device device{};
    if (!ok(cudaPeekAtLastError()) || !ok(cudaDeviceSynchronize()) ||
        !ok(describe_device(device)) ||
        !ok(cudaMemcpy(stamps.data(), log_.stamps, bytes(), cudaMemcpyDeviceToHost))) {
      return fail(cudaGetErrorString(error_));
    }
    kernel_.block_us.clear();
    for (const Stamp& stamp : stamps) {
      if (stamp.start_ns == 0 || stamp.end_ns == 0) {
        return fail(
            "a block left no record: start the kernel with BLOCKWAVE_RECORD(), and launch "
            "it with the Recorder's grid before save()");
      }
      kernel_.block_us.push_back((std::max(stamp.end_ns, stamp.start_ns + 1) - stamp.start_ns) /
                                 1e3);
    }
    const std::string file = path.substr(path.find_last_of("/\\") + 1);
    const std::string name = file.substr(0, file.find('.'));
    const Scenario scenario{"", false, {}, {kernel_}};
    return write_file(path, recording_json(name, scenario, device, {Repeat{stamps}})) ||
           fail("can't write " + path);
  }

 private:
  size_t bytes() const { return log_.blocks * sizeof(Stamp); }

  bool ok(cudaError_t error) {
    if (error_ == cudaSuccess) error_ = error;
    return error_ == cudaSuccess;
  }

  static bool fail(const std::string& why) {
    std::fprintf(stderr, "blockwave: nothing was recorded: %s\n", why.c_str());
    return false;
  }

  Kernel kernel_;
  Log log_{};
  cudaError_t error_ = cudaSuccess;
};

}  // namespace
}  // namespace blockwave
