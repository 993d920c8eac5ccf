// Runs Blockwave scenarios of timed blocks on a real GPU, and writes a recording of each.
#include <cstdio>
#include <fstream>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <vector>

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

  bool is_plain() const { return !scenario.mps && scenario.processes.size() == 1; }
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

void take_part(const Job& job, Measurement& measurement, size_t process) {
  const double percent = job.scenario.processes[process].mps_percent;
  if (job.scenario.mps && percent > 0) {
    setenv("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE", blockwave::number(percent).c_str(), 1);
  }
  try {
    measurement.take_part(process);
  } catch (const std::exception& error) {
    throw std::runtime_error(job.name + ": " + error.what());
  }
}

void save(const Job& job, const Measurement& measurement, const blockwave::Device& device) {
  if (!blockwave::write_file(job.output, measurement.recording(job.name, device))) {
    throw std::runtime_error("can't write " + job.output.string());
  }
  std::printf("%s\n", job.output.c_str());
}

// One child runs all of these, since opening the GPU takes longer than most scenarios do.
bool record_plain(const std::vector<Job>& jobs, blockwave::Device& device) {
  return run_children(1, [&](size_t) {
    check(blockwave::describe_device(device), "opening the GPU");
    for (const Job& job : jobs) {
      if (!job.is_plain()) continue;
      Measurement measurement(job.scenario, job.repeats);
      take_part(job, measurement, 0);
      save(job, measurement, device);
    }
  });
}

bool record_shared(const std::vector<Job>& jobs, bool mps, const blockwave::Device& device) {
  std::optional<MpsDaemon> daemon;
  for (const Job& job : jobs) {
    if (job.is_plain() || job.scenario.mps != mps) continue;
    if (mps && !daemon) daemon.emplace();
    Measurement measurement(job.scenario, job.repeats);
    const auto work = [&](size_t process) { take_part(job, measurement, process); };
    if (!run_children(job.scenario.processes.size(), work)) return false;
    save(job, measurement, device);
  }
  return true;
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
    const bool recorded = record_plain(jobs, device[0]) && record_shared(jobs, false, device[0]) &&
                          record_shared(jobs, true, device[0]);
    return recorded ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "record: %s\n", error.what());
    return 2;
  }
}
