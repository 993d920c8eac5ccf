// Child processes and the memory that they share. CUDA can't be used across a fork, so the parent
// never touches the GPU.
#pragma once

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <functional>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

// Zeroed values that children forked later share with their parent.
template <class T>
class Shared {
 public:
  explicit Shared(size_t count = 1) : bytes_(count * sizeof(T)) {
    void* memory = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) throw std::runtime_error("out of memory");
    values_ = static_cast<T*>(memory);
  }

  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() { munmap(values_, bytes_); }

  T& operator[](size_t index) const { return values_[index]; }
  T* operator->() const { return values_; }

 private:
  size_t bytes_;
  T* values_;
};

// Spins, since a sleeping process would wake too late to launch on time.
struct Barrier {
  std::atomic<size_t> arrivals;

  void wait(size_t processes) {
    const size_t target = (arrivals++ / processes + 1) * processes;
    while (arrivals < target) {
    }
  }
};

// A failure ends the whole process, with its message.
inline void do_or_exit(const std::function<void(size_t)>& work, size_t index) {
  try {
    work(index);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "record: %s\n", error.what());
    _exit(1);
  }
}

// Runs `work(i)` in each of `count` threads of a child.
inline void run_threads(size_t count, const std::function<void(size_t)>& work) {
  std::vector<std::thread> threads;
  for (size_t i = 0; i < count; ++i) threads.emplace_back(do_or_exit, work, i);
  for (std::thread& thread : threads) thread.join();
}

// Runs `work(i)` in each of `count` children. If one fails, its siblings are stopped, since they
// would wait for it for ever. Returns whether all succeeded.
inline bool run_children(size_t count, const std::function<void(size_t)>& work) {
  std::fflush(nullptr);
  std::set<pid_t> children;
  bool succeeded = true;
  for (size_t i = 0; i < count && succeeded; ++i) {
    const pid_t child = fork();
    if (child == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      signal(SIGINT, SIG_DFL);
      do_or_exit(work, i);
      std::exit(0);
    }
    succeeded = child > 0;
    if (succeeded) children.insert(child);
  }
  while (!children.empty()) {
    if (!succeeded) {
      for (const pid_t child : children) kill(child, SIGKILL);
    }
    int status = 0;
    const pid_t ended = wait(&status);
    if (ended < 0 && errno != EINTR) return false;
    if (children.erase(ended) && status != 0) succeeded = false;
  }
  return succeeded;
}
