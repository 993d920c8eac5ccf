// Blockwave's recording format, version 1: what was launched, and where and when each block ran.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

namespace blockwave {

using Shape = std::array<unsigned, 3>;

// One block's stay on an SM, by the GPU's own clock.
struct Stamp {
  unsigned long long start_ns;
  unsigned long long end_ns;
  unsigned sm;
};

// Names and titles hold JSON string contents, escapes included.
struct Process {
  std::string name;
  double mps_percent = 0;  // Zero is no limit.
  int green_sms = 0;       // Zero asks for no green context.
};

struct Kernel {
  std::string name;
  size_t process = 0;
  Shape blocks{1, 1, 1};
  Shape threads{1, 1, 1};
  int registers = 0;
  int shared_bytes = 0;
  int stream = 0;
  int priority = 0;
  double launch_us = 0;
  std::vector<double> block_us;
  unsigned cluster = 1;
};

struct Scenario {
  std::string title;
  bool mps = false;
  std::vector<Process> processes;
  std::vector<Kernel> kernels;

  bool has_green_contexts() const {
    return std::any_of(processes.begin(), processes.end(),
                       [](const Process& process) { return process.green_sms > 0; });
  }
};

struct Device {
  char name[256];
  int major;
  int minor;
  int sm_count;
};

// Each kernel's stamps, in block order.
using Repeat = std::vector<std::vector<Stamp>>;

inline uint64_t count(const Shape& shape) { return uint64_t{shape[0]} * shape[1] * shape[2]; }

inline std::string number(double value) {
  char text[32];
  std::snprintf(text, sizeof text, "%.12g", value);
  std::replace(text, text + sizeof text, ',', '.');  // The host program may have set a locale.
  return text;
}

inline std::string escaped(const std::string& text) {
  std::string out;
  for (const char c : text) {
    if (c == '"' || c == '\\') out += '\\';
    out += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
  }
  return out;
}

namespace detail {

using Spans = std::vector<std::array<double, 2>>;

template <class Items, class Write>
std::string list(const Items& items, Write write) {
  std::string out = "[";
  for (const auto& item : items) out += (out.size() > 1 ? "," : "") + write(item);
  return out + "]";
}

inline std::string shape_json(const Shape& shape) {
  return count(shape) == shape[0] ? number(shape[0]) : list(shape, number);
}

inline std::string kernel_json(const Scenario& scenario, const Kernel& kernel) {
  const auto& times = kernel.block_us;
  const bool equal = std::equal(times.begin() + 1, times.end(), times.begin());
  std::string out = "{";
  if (!kernel.name.empty()) out += "\"name\":\"" + kernel.name + "\",";
  if (scenario.processes.size() > 1) {
    out += "\"process\":\"" + scenario.processes[kernel.process].name + "\",";
  }
  if (kernel.cluster > 1) out += "\"cluster\":" + number(kernel.cluster) + ",";
  return out + "\"stream\":" + number(kernel.stream) + ",\"priority\":" + number(kernel.priority) +
         ",\"launch_us\":" + number(kernel.launch_us) + ",\"blocks\":" + shape_json(kernel.blocks) +
         ",\"threads\":" + shape_json(kernel.threads) +
         ",\"registers\":" + number(kernel.registers) +
         ",\"shared_bytes\":" + number(kernel.shared_bytes) +
         ",\"block_us\":" + (equal ? number(times[0]) : list(times, number)) + "}";
}

inline std::string process_json(const Scenario& scenario, const Process& process) {
  std::string out = "{\"name\":\"" + process.name + "\"";
  if (scenario.mps && process.mps_percent > 0) {
    out += ",\"mps_percent\":" + number(process.mps_percent);
  }
  if (process.green_sms > 0) out += ",\"green_sms\":" + number(process.green_sms);
  return out + "}";
}

inline std::string scenario_json(const Scenario& scenario, const Device& device) {
  std::string out = "{\"version\":1,";
  if (!scenario.title.empty()) out += "\"title\":\"" + scenario.title + "\",";
  out += "\"gpu\":{\"compute_capability\":\"" + number(device.major) + "." + number(device.minor) +
         "\",\"sm_count\":" + number(device.sm_count) + "},";
  const bool is_green = scenario.has_green_contexts();
  if (is_green || scenario.mps || scenario.processes.size() > 1) {
    const std::string sharing = scenario.mps ? "mps" : "time-slice";
    if (!is_green) out += "\"sharing\":\"" + sharing + "\",";
    const auto write = [&](const Process& process) { return process_json(scenario, process); };
    out += "\"processes\":" + list(scenario.processes, write) + ",";
  }
  return out + "\"kernels\":" +
         list(scenario.kernels, [&](const Kernel& k) { return kernel_json(scenario, k); }) + "}";
}

inline unsigned long long first_start_ns(const Repeat& repeat) {
  unsigned long long first = ~0ull;
  for (const auto& stamps : repeat) {
    for (const Stamp& stamp : stamps) first = std::min(first, stamp.start_ns);
  }
  return first;
}

inline Spans spans_us(const Repeat& repeat) {
  const auto zero_ns = first_start_ns(repeat);
  Spans spans;
  for (const auto& stamps : repeat) {
    std::array<double, 2> span{INFINITY, 0};
    for (const Stamp& stamp : stamps) {
      span[0] = std::min(span[0], (stamp.start_ns - zero_ns) / 1e3);
      span[1] = std::max(span[1], (stamp.end_ns - zero_ns) / 1e3);
    }
    spans.push_back(span);
  }
  return spans;
}

inline Spans median(const std::vector<Spans>& repeats) {
  Spans middle = repeats[0];
  for (size_t k = 0; k < middle.size(); ++k) {
    for (const int edge : {0, 1}) {
      std::vector<double> times;
      for (const Spans& spans : repeats) times.push_back(spans[k][edge]);
      std::sort(times.begin(), times.end());
      middle[k][edge] = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
    }
  }
  return middle;
}

inline double distance_us(const Spans& a, const Spans& b) {
  double largest = 0;
  for (size_t k = 0; k < a.size(); ++k) {
    largest = std::max({largest, std::abs(a[k][0] - b[k][0]), std::abs(a[k][1] - b[k][1])});
  }
  return largest;
}

inline std::string spans_json(const Spans& spans) {
  return list(spans, [](const std::array<double, 2>& span) { return list(span, number); });
}

}  // namespace detail

// The recording of one or more repeats. Its blocks are those of the repeat nearest the median.
inline std::string recording_json(const std::string& name, const Scenario& scenario,
                                  const Device& device, const std::vector<Repeat>& repeats) {
  using detail::distance_us, detail::list, detail::Spans, detail::spans_json;
  std::vector<Spans> spans;
  for (const Repeat& repeat : repeats) spans.push_back(detail::spans_us(repeat));
  const Spans middle = detail::median(spans);
  size_t typical = 0;
  for (size_t r = 1; r < spans.size(); ++r) {
    if (distance_us(spans[r], middle) < distance_us(spans[typical], middle)) typical = r;
  }
  const auto zero_ns = detail::first_start_ns(repeats[typical]);
  const auto run_json = [&](const Stamp& stamp) {
    return "[" + number(stamp.sm) + "," + number((stamp.start_ns - zero_ns) / 1e3) + "," +
           number((stamp.end_ns - zero_ns) / 1e3) + "]";
  };
  const auto runs_json = [&](const std::vector<Stamp>& stamps) { return list(stamps, run_json); };
  return "{\"version\":1,\"name\":\"" + escaped(name) + "\",\"device\":\"" + escaped(device.name) +
         "\",\n\"scenario\":" + detail::scenario_json(scenario, device) +
         ",\n\"kernel_spans_us\":" + spans_json(middle) +
         ",\n\"kernel_spans_us_by_repeat\":" + list(spans, spans_json) +
         ",\n\"block_runs\":" + list(repeats[typical], runs_json) + "}\n";
}

// Writes beside the file and then renames, so that a failure leaves an older recording whole.
inline bool write_file(const std::string& path, const std::string& text) {
  const std::string partial = path + ".partial";
  FILE* file = std::fopen(partial.c_str(), "wb");
  if (!file) return false;
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (std::fclose(file) != 0 || !written) return false;
#ifdef _WIN32
  std::remove(path.c_str());
#endif
  return std::rename(partial.c_str(), path.c_str()) == 0;
}

}  // namespace blockwave
