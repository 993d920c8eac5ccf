// The part of a Blockwave scenario that real hardware can run: timed blocks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "../blockwave_recording.hpp"
#include "json.hpp"

namespace scenario {

using blockwave::Kernel;
using blockwave::Scenario;

constexpr double kMaxBlocks = 1e6;
constexpr double kMaxTimeUs = 10e6;
constexpr size_t kMaxProcesses = 48;
constexpr int kLargestCluster = 16;
constexpr int kMostSms = 1024;

[[noreturn]] inline void refuse(const std::string& field, const std::string& problem) {
  throw std::runtime_error(field + ": " + problem);
}

// An object whose fields are all known, and which names itself in errors.
class Fields {
 public:
  Fields(const Json& json, std::string path, const std::set<std::string>& known)
      : json_(json), path_(std::move(path)) {
    if (json.kind != Json::Kind::kObject) refuse(path_, "expected { … }");
    for (const std::string& key : json.keys) {
      if (known.count(key)) continue;
      std::string list;
      for (const std::string& name : known) list += (list.empty() ? "" : ", ") + name;
      refuse(path_of(key), "the recorder runs timed blocks, and takes only " + list + " here");
    }
  }

  const Json* find(const std::string& key) const { return json_.find(key); }
  std::string path_of(const std::string& key) const { return path_ + "." + key; }

  const Json& required(const std::string& key) const {
    if (!find(key)) refuse(path_of(key), "is missing");
    return *find(key);
  }

  double within(const Json& json, const std::string& key, double least, double most) const {
    if (json.kind != Json::Kind::kNumber || json.number < least || json.number > most) {
      refuse(path_of(key), "expected a number from " + blockwave::number(least) + " to " +
                               blockwave::number(most));
    }
    return json.number;
  }

  int64_t whole(const Json& json, const std::string& key, double least, double most) const {
    const double value = within(json, key, least, most);
    if (value != std::floor(value)) refuse(path_of(key), "expected a whole number");
    return static_cast<int64_t>(value);
  }

  int whole_or_zero(const std::string& key, double least, double most) const {
    return find(key) ? static_cast<int>(whole(*find(key), key, least, most)) : 0;
  }

  double time_us(const std::string& key) const { return within(required(key), key, 0, kMaxTimeUs); }

  std::string text(const std::string& key, const std::string& absent) const {
    if (!find(key)) return absent;
    if (find(key)->kind != Json::Kind::kString) refuse(path_of(key), "expected text in quotes");
    return find(key)->text;
  }

  blockwave::Shape shape(const std::string& key) const {
    const Json& json = required(key);
    const auto axes = json.kind == Json::Kind::kList ? json.items : std::vector<Json>{json};
    if (axes.empty() || axes.size() > 3) refuse(path_of(key), "expected one to three numbers");
    blockwave::Shape shape{1, 1, 1};
    for (size_t i = 0; i < axes.size(); ++i) shape[i] = whole(axes[i], key, 1, kMaxBlocks);
    if (blockwave::count(shape) > kMaxBlocks) refuse(path_of(key), "at most 1000000 in all");
    return shape;
  }

 private:
  const Json& json_;
  std::string path_;
};

// The simulator's hash for a scattered one block in n.
inline bool is_scattered(uint32_t block, uint32_t one_in) {
  uint32_t hash = block * 2654435761u;
  hash ^= hash >> 15;
  return ((hash * 2246822519u) >> 8) % one_in == 0;
}

// Every form becomes a list, so that the recording holds the times that really ran.
inline std::vector<double> read_times(const Fields& kernel, size_t blocks, std::mt19937& random) {
  const Json& json = kernel.required("block_us");
  const std::string path = kernel.path_of("block_us");
  std::vector<double> times(blocks);
  if (json.kind == Json::Kind::kList) {
    if (json.items.size() != blocks) refuse(path, "expected one time for each block");
    for (size_t b = 0; b < blocks; ++b) {
      times[b] = kernel.within(json.items[b], "block_us", 0, kMaxTimeUs);
    }
  } else if (json.find("min") || json.find("max")) {
    const Fields range(json, path, {"min", "max"});
    const double min = range.time_us("min"), max = range.time_us("max");
    if (min > max) refuse(path, "min is above max");
    for (double& us : times) us = std::round((min + (max - min) * random() / 0x1p32) * 100) / 100;
  } else if (json.kind == Json::Kind::kObject) {
    const std::string key = json.find("one_in") ? "one_in" : "every";
    const Fields rule(json, path, {key, "slow", "others"});
    const uint32_t period = rule.whole(rule.required(key), key, 1, UINT32_MAX);
    for (size_t b = 0; b < blocks; ++b) {
      const bool slow = key == "every" ? b % period == 0 : is_scattered(b, period);
      times[b] = rule.time_us(slow ? "slow" : "others");
    }
  } else {
    times.assign(blocks, kernel.time_us("block_us"));
  }
  return times;
}

inline Kernel read_kernel(const Json& json, const Scenario& earlier, std::mt19937& random) {
  const Fields fields(json, "kernels[" + std::to_string(earlier.kernels.size()) + "]",
                      {"name", "process", "blocks", "threads", "elements", "registers",
                       "shared_bytes", "stream", "priority", "launch_us", "block_us", "cluster"});
  Kernel kernel;
  kernel.name = fields.text("name", "");
  const std::string process = fields.text("process", earlier.processes[0].name);
  while (earlier.processes[kernel.process].name != process) {
    if (++kernel.process == earlier.processes.size()) {
      refuse(fields.path_of("process"), "no process is named " + process);
    }
  }
  kernel.threads = fields.shape("threads");
  if (!fields.find("blocks") && fields.find("elements")) {
    const uint64_t threads = blockwave::count(kernel.threads);
    const uint64_t n = fields.whole(*fields.find("elements"), "elements", 1, kMaxBlocks * threads);
    kernel.blocks = {static_cast<unsigned>((n + threads - 1) / threads), 1, 1};
  } else {
    kernel.blocks = fields.shape("blocks");
  }
  kernel.registers = fields.whole_or_zero("registers", 0, 255);
  kernel.shared_bytes = fields.whole_or_zero("shared_bytes", 0, 1 << 20);
  kernel.stream = fields.whole_or_zero("stream", 0, INT32_MAX);
  kernel.priority = fields.whole_or_zero("priority", -100, 100);
  if (fields.find("launch_us")) kernel.launch_us = fields.time_us("launch_us");
  kernel.block_us = read_times(fields, blockwave::count(kernel.blocks), random);
  kernel.cluster = std::max(1, fields.whole_or_zero("cluster", 1, kLargestCluster));
  if (kernel.blocks[0] % kernel.cluster != 0) {
    refuse(fields.path_of("cluster"), "must divide the number of blocks along x");
  }
  if (kernel.stream == 0 && kernel.priority != 0) {
    refuse(fields.path_of("priority"), "the default stream has no priority; set a stream");
  }
  for (const Kernel& other : earlier.kernels) {
    if (other.process == kernel.process && other.stream == kernel.stream &&
        other.priority != kernel.priority) {
      refuse(fields.path_of("priority"), "differs from an earlier kernel's in the same stream");
    }
  }
  return kernel;
}

inline void read_processes(const Fields& top, Scenario& scenario) {
  const Json* list = top.find("processes");
  if (list && (list->kind != Json::Kind::kList || list->items.size() > kMaxProcesses)) {
    refuse("processes", "expected a list of at most " + std::to_string(kMaxProcesses));
  }
  for (size_t i = 0; list && i < list->items.size(); ++i) {
    const Fields fields(list->items[i], "processes[" + std::to_string(i) + "]",
                        {"name", "mps_percent", "green_sms"});
    blockwave::Process process{fields.text("name", "p" + std::to_string(i))};
    if (const Json* percent = fields.find("mps_percent")) {
      process.mps_percent = fields.within(*percent, "mps_percent", 0.01, 100);
      scenario.mps = true;
    }
    process.green_sms = fields.whole_or_zero("green_sms", 1, kMostSms);
    scenario.processes.push_back(process);
  }
  if (scenario.mps && scenario.has_green_contexts()) {
    refuse("processes", "give either mps_percent or green_sms, not both");
  }
  if (scenario.processes.empty()) scenario.processes.push_back({"p0"});
  const std::string sharing = top.text("sharing", scenario.mps ? "mps" : "time-slice");
  if (sharing != "mps" && sharing != "time-slice") refuse("sharing", "expected mps or time-slice");
  scenario.mps = sharing == "mps" && !scenario.has_green_contexts();
}

// Reads a scenario file, or the scenario inside a recording. Its `gpu` gives way to the real one.
inline Scenario read(const std::string& text) {
  const Json file = JsonReader::read(text);
  const Json& json = file.find("scenario") ? *file.find("scenario") : file;
  if (json.find("version") && json.find("version")->number > 1) {
    refuse("version", "this file is newer than the recorder, which reads version 1");
  }
  const Fields top(json, "scenario",
                   {"$schema", "version", "title", "gpu", "scheduler", "arithmetic", "sharing",
                    "seed", "processes", "kernels"});
  Scenario scenario;
  scenario.title = top.text("title", "");
  read_processes(top, scenario);
  const Json* seed = top.find("seed");
  std::mt19937 random(seed ? std::fmod(top.within(*seed, "seed", 0, 0x1p64), 0x1p32) : 0);
  for (const Json& kernel : top.required("kernels").items) {
    scenario.kernels.push_back(read_kernel(kernel, scenario, random));
  }
  if (scenario.kernels.empty()) refuse("kernels", "expected a list of at least one kernel");
  return scenario;
}

}  // namespace scenario
