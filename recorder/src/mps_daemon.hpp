// A private MPS daemon. It has its own pipe folder and works in the card's default compute mode,
// so no other program sees it and no setting changes.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

class MpsDaemon {
 public:
  MpsDaemon() {
    folder_ = (std::filesystem::temp_directory_path() / "blockwave-mps-XXXXXX").string();
    if (!mkdtemp(folder_.data())) throw std::runtime_error("can't create " + folder_);
    setenv("CUDA_MPS_PIPE_DIRECTORY", folder_.c_str(), 1);
    setenv("CUDA_MPS_LOG_DIRECTORY", folder_.c_str(), 1);
    unsetenv("CUDA_MPS_ACTIVE_THREAD_PERCENTAGE");
    if (std::system("nvidia-cuda-mps-control -d") != 0) {
      forget();
      throw std::runtime_error("this scenario needs MPS, but nvidia-cuda-mps-control -d failed");
    }
  }

  MpsDaemon(const MpsDaemon&) = delete;
  MpsDaemon& operator=(const MpsDaemon&) = delete;

  ~MpsDaemon() {
    if (std::system("echo quit | nvidia-cuda-mps-control") == 0) {
      forget();
    } else {
      std::fprintf(stderr, "the MPS daemon with pipes in %s did not quit\n", folder_.c_str());
    }
  }

 private:
  void forget() {
    unsetenv("CUDA_MPS_PIPE_DIRECTORY");
    unsetenv("CUDA_MPS_LOG_DIRECTORY");
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string folder_;
};
