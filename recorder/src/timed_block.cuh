// The kernel that the recorder launches: each block holds its SM for a set time.
#pragma once

#include <utility>

#include "../blockwave.cuh"

// A clock step longer than this means that the process was switched out.
constexpr unsigned kLongestStepNs = 50000;
constexpr unsigned kNapNs = 100;
// A block stops napping this long before it is due, so that it ends on time.
constexpr unsigned kLastStretchNs = 1000;
// Registers are granted eight at a time, so one kernel for each multiple covers every count.
constexpr int kRegisterStep = 8;
constexpr int kFewestRegisters = 24;
constexpr int kMostRegisters = 255;

struct TimedArguments {
  blockwave::Stamp* stamps;
  // Null when every block takes `equal_ns`, which spares short blocks a trip to memory.
  const unsigned long long* listed_ns;
  unsigned long long equal_ns;
  // Always null; the compiler can't know that.
  volatile float* ballast;
};

// Never runs. It keeps more values alive than fit, so the kernel is given its whole register limit.
template <int kValues>
__device__ __forceinline__ void demand_registers(volatile float* memory) {
  float values[kValues];
#pragma unroll
  for (int i = 0; i < kValues; ++i) values[i] = memory[i];
#pragma unroll
  for (int i = 0; i < kValues; ++i) memory[i] = values[kValues - 1 - i];
}

template <int kRegisters>
__global__ void __maxnreg__(kRegisters) timed_block(TimedArguments arguments) {
  if (blockwave::thread_index() == 0) {
    const unsigned long long start_ns = blockwave::clock_ns();
    const size_t block = blockwave::block_index();
    unsigned long long due_ns =
        start_ns + (arguments.listed_ns ? arguments.listed_ns[block] : arguments.equal_ns);
    unsigned long long now_ns = start_ns;
    while (now_ns < due_ns) {
      // Eight warps spinning flat out on one scheduler would keep a ninth from starting.
#if __CUDA_ARCH__ >= 700
      if (due_ns - now_ns > kLastStretchNs) __nanosleep(kNapNs);
#endif
      const unsigned long long step_ns = blockwave::clock_ns() - now_ns;
      if (step_ns > kLongestStepNs) due_ns += step_ns;
      now_ns += step_ns;
    }
    arguments.stamps[block] = {start_ns, now_ns, blockwave::sm_id()};
  }
  __syncthreads();
  if constexpr (kRegisters > kFewestRegisters) {
    if (arguments.ballast) demand_registers<kRegisters>(arguments.ballast);
  }
}

using TimedBlock = void (*)(TimedArguments);

constexpr int registers_at(int step) {
  const int registers = kFewestRegisters + step * kRegisterStep;
  return registers < kMostRegisters ? registers : kMostRegisters;
}

constexpr int step_for(int registers) {
  if (registers <= kFewestRegisters) return 0;
  return (registers - kFewestRegisters + kRegisterStep - 1) / kRegisterStep;
}

template <int... kSteps>
TimedBlock timed_block_at(int step, std::integer_sequence<int, kSteps...>) {
  const TimedBlock kernels[] = {timed_block<registers_at(kSteps)>...};
  return kernels[step];
}

inline TimedBlock timed_block_with(int registers) {
  return timed_block_at(step_for(registers),
                        std::make_integer_sequence<int, step_for(kMostRegisters) + 1>());
}
