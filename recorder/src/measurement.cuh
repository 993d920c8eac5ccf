// Runs one scenario several times, with its processes in step, and gathers the stamps.
#pragma once

#include <string>
#include <vector>

#include "client.cuh"
#include "processes.hpp"

class Measurement {
 public:
  Measurement(const blockwave::Scenario& scenario, int repeats)
      : scenario_(scenario),
        repeats_(repeats),
        offsets_(offsets_of(scenario)),
        stamps_(offsets_.back() * repeats),
        registers_(scenario.kernels.size()) {}

  // Called once in each of the scenario's processes.
  void take_part(size_t process) {
    // Contexts open in the order of the list, since that order decides time-slice turns.
    while (board_->opened < process) usleep(100);
    Client client(scenario_, process);
    for (size_t k = 0; k < scenario_.kernels.size(); ++k) {
      const blockwave::Kernel& kernel = scenario_.kernels[k];
      if (kernel.process == process) registers_[k] = Client::registers_of(kernel);
    }
    ++board_->opened;
    for (int repeat = -kWarmUps; repeat < repeats_; ++repeat) {
      meet();
      if (process == 0) board_->zero = Clock::now() + kHeadStart;
      meet();
      client.run(board_->zero);
      // A copy or an exit would stall the processes that are still running.
      meet();
      if (repeat >= 0) client.copy_stamps([&](size_t k) { return stamps_of(repeat, k); });
    }
    meet();
  }

  // Called once any process has finished taking part.
  std::string recording(const std::string& name, const blockwave::Device& device) const {
    blockwave::Scenario ran = scenario_;
    std::vector<blockwave::Repeat> repeats(repeats_);
    for (size_t k = 0; k < ran.kernels.size(); ++k) {
      ran.kernels[k].registers = registers_[k];
      for (int r = 0; r < repeats_; ++r)
        repeats[r].emplace_back(stamps_of(r, k), stamps_of(r, k + 1));
    }
    return blockwave::recording_json(name, ran, device, repeats);
  }

 private:
  static constexpr int kWarmUps = 1;
  static constexpr std::chrono::microseconds kHeadStart{200};

  struct Board {
    Barrier barrier;
    std::atomic<size_t> opened;
    Clock::time_point zero;
  };

  static std::vector<size_t> offsets_of(const blockwave::Scenario& scenario) {
    std::vector<size_t> offsets{0};
    for (const auto& kernel : scenario.kernels) {
      offsets.push_back(offsets.back() + kernel.block_us.size());
    }
    return offsets;
  }

  void meet() { board_->barrier.wait(scenario_.processes.size()); }

  blockwave::Stamp* stamps_of(int repeat, size_t kernel) const {
    return &stamps_[repeat * offsets_.back() + offsets_[kernel]];
  }

  const blockwave::Scenario& scenario_;
  int repeats_;
  std::vector<size_t> offsets_;
  Shared<Board> board_;
  Shared<blockwave::Stamp> stamps_;
  Shared<int> registers_;
};
