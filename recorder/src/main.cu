// Runs Blockwave scenarios of timed blocks on a real GPU, and writes a recording of each.
#include <algorithm>
#include <cstdio>
#include <deque>
#include <fstream>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "green_contexts.cuh"
#include "measurement.cuh"
#include "mps_daemon.hpp"
#include "scenario.hpp"

namespace fs = std::filesystem;

constexpr char kUsage[] =
    "Usage: record [--out FOLDER] [--repeats N] SCENARIO.json...\n\n"
    "Runs each scenario on the first visible GPU, and writes SCENARIO.recording.json.\n"
    "  --out FOLDER  where recordings go (default: the current folder)\n"
    "  --repeats N   1 to 100 (default: 6 for one process, 3 for several)\n";

struct Job {
  std::string name;
  fs::path output;
  blockwave::Scenario scenario;
  int repeats;

  // Jobs with the same key can be run by the same processes, one job after another.
  std::string key() const {
    if (scenario.has_green_contexts()) return "green";
    std::string key = scenario.mps ? "mps" : "alone or in turns";
    for (const auto& process : scenario.processes) {
      key += " " + blockwave::number(scenario.mps ? process.mps_percent : 0);
    }
    return key;
  }
};

Job read_job(const fs::path& path, const fs::path& folder, int repeats) {
  std::ifstream file(path, std::ios::binary);
  std::ostringstream text;
  if (!(text << file.rdbuf())) throw std::runtime_error(path.string() + ": is missing or empty");
  const std::string name = path.stem().string();
  Job job{name, folder / (name + ".recording.json"), {}, repeats};
  try {
    job.scenario = scenario::read(text.str());
  } catch (const std::exception& error) {
    throw std::runtime_error(path.string() + ": " + error.what());
  }
  if (repeats == 0) job.repeats = job.scenario.processes.size() == 1 ? 6 : 3;
  return job;
}

// Every file is read before any is run, so that a mistake in the last costs no GPU time.
std::vector<Job> read_jobs(const std::vector<std::string>& arguments) {
  fs::path folder = ".";
  int repeats = 0;
  std::vector<fs::path> paths;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const bool has_value = i + 1 < arguments.size();
    if (arguments[i] == "--out" && has_value) {
      folder = arguments[++i];
    } else if (arguments[i] == "--repeats" && has_value) {
      repeats = std::atoi(arguments[++i].c_str());
      if (repeats < 1 || repeats > 100) throw std::runtime_error("--repeats takes 1 to 100");
    } else if (arguments[i][0] == '-') {
      throw std::runtime_error("can't use " + arguments[i] + "\n" + kUsage);
    } else {
      paths.push_back(arguments[i]);
    }
  }
  if (paths.empty()) throw std::runtime_error(std::string("name a scenario file\n") + kUsage);
  std::vector<Job> jobs;
  std::set<std::string> names;
  for (const fs::path& path : paths) {
    jobs.push_back(read_job(path, folder, repeats));
    if (!names.insert(jobs.back().name).second) {
      throw std::runtime_error("two scenarios would both write " + jobs.back().output.string());
    }
  }
  fs::create_directories(folder);
  return jobs;
}

// The first process also saves the recording.
void take_part(const Job& job, Measurement& measurement, size_t process,
               const blockwave::Device& device) {
  try {
    measurement.take_part(process);
  } catch (const std::exception& error) {
    throw std::runtime_error(job.name + ": " + error.what());
  }
  if (process > 0) return;
  if (!blockwave::write_file(job.output, measurement.recording(job.name, device))) {
    throw std::runtime_error("can't write " + job.output.string());
  }
  std::printf("%s\n", job.output.c_str());
  std::fflush(stdout);
}

bool record_in_green_contexts(const std::vector<Job>& jobs, const blockwave::Device& device) {
  return run_children(1, [&](size_t) {
    for (const Job& job : jobs) {
      const GreenContexts contexts(job.scenario);
      Measurement measurement(job.scenario, job.repeats);
      run_threads(job.scenario.processes.size(), [&](size_t process) {
        contexts.enter(process);
        take_part(job, measurement, process, device);
      });
    }
  });
}

bool record_in_processes(const std::vector<Job>& jobs, const blockwave::Device& device) {
  const blockwave::Scenario& first = jobs[0].scenario;
  std::deque<Measurement> measurements;
  for (const Job& job : jobs) measurements.emplace_back(job.scenario, job.repeats);
  return run_children(first.processes.size(), [&](size_t process) {
    const double percent = first.processes[process].mps_percent;
    if (first.mps && percent > 0) {
      setenv("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", blockwave::number(percent).c_str(), 1);
    }
    for (size_t i = 0; i < jobs.size(); ++i) take_part(jobs[i], measurements[i], process, device);
  });
}

// Opening the GPU takes longer than most scenarios do, so jobs share their processes where they
// can.
bool record(const std::vector<Job>& jobs, bool mps, const blockwave::Device& device) {
  std::map<std::string, std::vector<Job>> groups;
  for (const Job& job : jobs) {
    if (job.scenario.mps == mps) groups[job.key()].push_back(job);
  }
  std::optional<MpsDaemon> daemon;
  if (mps && !groups.empty()) daemon.emplace();
  return std::all_of(groups.begin(), groups.end(), [&](const auto& group) {
    const std::vector<Job>& alike = group.second;
    return alike[0].scenario.has_green_contexts() ? record_in_green_contexts(alike, device)
                                                  : record_in_processes(alike, device);
  });
}

int main(int count, char** words) {
  const std::vector<std::string> arguments(words + 1, words + count);
  if (arguments.size() == 1 && (arguments[0] == "--help" || arguments[0] == "-h")) {
    std::printf("%s", kUsage);
    return 0;
  }
  // Ctrl-C ends the children, and this process then lives to stop its MPS daemon.
  signal(SIGINT, [](int) {});
  try {
    const std::vector<Job> jobs = read_jobs(arguments);
    const Shared<blockwave::Device> device;
    const auto describe = [&](size_t) {
      check(blockwave::describe_device(device[0]), "opening the GPU");
    };
    const bool recorded = run_children(1, describe) && record(jobs, false, device[0]) &&
                          record(jobs, true, device[0]);
    return recorded ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "record: %s\n", error.what());
    return 2;
  }
}
