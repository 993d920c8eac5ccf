// One process's share of a scenario: its streams, its launches and their stamps.
#pragma once

#include <chrono>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "timed_block.cuh"

using Clock = std::chrono::steady_clock;

inline void check(cudaError_t error, const std::string& doing) {
  if (error == cudaSuccess) return;
  throw std::runtime_error(doing + ": " + cudaGetErrorName(error) + ", " +
                           cudaGetErrorString(error));
}

class Client {
 public:
  Client(const blockwave::Scenario& scenario, size_t process) {
    check(cudaFree(nullptr), "opening the GPU");
    for (size_t index = 0; index < scenario.kernels.size(); ++index) {
      if (scenario.kernels[index].process == process) prepare(scenario.kernels[index], index);
    }
    check(cudaDeviceSynchronize(), "copying block times");
  }

  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  ~Client() {
    for (void* memory : allocations_) cudaFree(memory);
    for (const auto& stream : streams_) cudaStreamDestroy(stream.second);
  }

  // Launches each kernel at its time after `zero`, and waits for all of them.
  void run(Clock::time_point zero) {
    for (Launch& launch : launches_) {
      const blockwave::Kernel& kernel = *launch.kernel;
      const auto due = zero + std::chrono::duration<double, std::micro>(kernel.launch_us);
      void* arguments[] = {&launch.arguments};
      cudaLaunchAttribute cluster{};
      cluster.id = cudaLaunchAttributeClusterDimension;
      cluster.val.clusterDim = {kernel.cluster, 1, 1};
      const cudaLaunchConfig_t configuration{dim(kernel.blocks),
                                             dim(kernel.threads),
                                             static_cast<size_t>(kernel.shared_bytes),
                                             launch.stream,
                                             &cluster,
                                             kernel.cluster > 1 ? 1u : 0u};
      while (Clock::now() < due) {
      }
      const cudaError_t error =
          cudaLaunchKernelExC(&configuration, reinterpret_cast<void*>(launch.function), arguments);
      if (error != cudaSuccess) check(error, "kernels[" + std::to_string(launch.index) + "]");
    }
    check(cudaDeviceSynchronize(), "running the kernels");
  }

  // `destination(k)` is where the stamps of the scenario's kernel k go.
  template <class Destination>
  void copy_stamps(Destination destination) const {
    for (const Launch& launch : launches_) {
      check(cudaMemcpy(destination(launch.index), launch.arguments.stamps,
                       launch.kernel->block_us.size() * sizeof(blockwave::Stamp),
                       cudaMemcpyDeviceToHost),
            "reading the stamps");
    }
  }

  // Read back, since the compiler has the last word on register counts.
  static int registers_of(const blockwave::Kernel& kernel) {
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, timed_block_with(kernel.registers)),
          "loading a kernel");
    return attributes.numRegs;
  }

 private:
  static constexpr unsigned kLargestPortableCluster = 8;

  struct Launch {
    const blockwave::Kernel* kernel;
    size_t index;
    TimedBlock function;
    cudaStream_t stream;
    TimedArguments arguments;
  };

  static dim3 dim(const blockwave::Shape& shape) { return {shape[0], shape[1], shape[2]}; }

  void prepare(const blockwave::Kernel& kernel, size_t index) {
    Launch launch{&kernel, index, timed_block_with(kernel.registers), stream_of(kernel), {}};
    int device = 0, most_shared_bytes = 0;
    check(cudaGetDevice(&device), "finding the GPU");
    cudaDeviceGetAttribute(&most_shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    check(cudaFuncSetAttribute(launch.function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               most_shared_bytes),
          "opting in to large shared memory");
    if (kernel.cluster > kLargestPortableCluster) {
      check(
          cudaFuncSetAttribute(launch.function, cudaFuncAttributeNonPortableClusterSizeAllowed, 1),
          "opting in to large clusters");
    }

    std::vector<unsigned long long> times_ns;
    for (const double us : kernel.block_us) times_ns.push_back(std::llround(us * 1e3));
    launch.arguments.stamps = allocate<blockwave::Stamp>(times_ns.size());
    launch.arguments.equal_ns = times_ns[0];
    if (!std::equal(times_ns.begin() + 1, times_ns.end(), times_ns.begin())) {
      auto* listed = allocate<unsigned long long>(times_ns.size());
      check(cudaMemcpy(listed, times_ns.data(), times_ns.size() * sizeof *listed,
                       cudaMemcpyHostToDevice),
            "copying block times");
      launch.arguments.listed_ns = listed;
    }
    launches_.push_back(launch);
  }

  cudaStream_t stream_of(const blockwave::Kernel& kernel) {
    if (kernel.stream == 0) return cudaStreamLegacy;
    cudaStream_t& stream = streams_[kernel.stream];
    if (!stream) {
      check(cudaStreamCreateWithPriority(&stream, cudaStreamDefault, kernel.priority),
            "creating a stream");
    }
    return stream;
  }

  template <class T>
  T* allocate(size_t count) {
    T* memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)), "allocating GPU memory");
    allocations_.push_back(memory);
    return memory;
  }

  std::vector<Launch> launches_;
  std::map<int, cudaStream_t> streams_;
  std::vector<void*> allocations_;
};
