// The green contexts of a scenario's processes. Real processes would take turns even with green
// contexts, so each of these is for a thread of one program.
#pragma once

#include <cuda.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "client.cuh"

inline void check(CUresult result, const std::string& doing) {
  if (result == CUDA_SUCCESS) return;
  const char* words = "an unknown error";
  cuGetErrorString(result, &words);
  throw std::runtime_error(doing + ": " + words);
}

class GreenContexts {
 public:
  // Each process takes its SMs from what the ones before it left. Those that ask for none share
  // the rest.
  explicit GreenContexts(const blockwave::Scenario& scenario) {
    check(cudaFree(nullptr), "opening the GPU");
    check(cuCtxGetDevice(&device_), "finding the GPU");
    check(cuDeviceGetDevResource(device_, &rest_, CU_DEV_RESOURCE_TYPE_SM), "counting the SMs");
    whole_ = rest_;
    for (const blockwave::Process& process : scenario.processes) {
      by_process_.push_back(process.green_sms > 0 ? reserve(process.green_sms) : nullptr);
    }
    for (CUgreenCtx& context : by_process_) {
      if (!context) context = open(rest_);
    }
  }

  GreenContexts(const GreenContexts&) = delete;
  GreenContexts& operator=(const GreenContexts&) = delete;

  ~GreenContexts() {
    for (; !opened_.empty(); opened_.pop_back()) cuGreenCtxDestroy(opened_.back());
  }

  // The calling thread's CUDA calls now go to the process's context.
  void enter(size_t process) const {
    CUcontext context = nullptr;
    check(cuCtxFromGreenCtx(&context, by_process_[process]), "entering a green context");
    check(cuCtxSetCurrent(context), "entering a green context");
  }

 private:
  CUgreenCtx reserve(int sms) {
    const std::string doing = "reserving " + std::to_string(sms) + " SMs";
    // What a split leaves can be split again only through a context of its own.
    if (!opened_.empty()) {
      check(cuGreenCtxGetDevResource(open(rest_), &rest_, CU_DEV_RESOURCE_TYPE_SM), doing);
    }
    // The driver rounds later splits less, so each request is first rounded as a lone one would be.
    CUdevResource unused{};
    const unsigned rounded = split(whole_, sms, unused, doing).sm.smCount;
    return open(split(rest_, rounded, rest_, doing));
  }

  static CUdevResource split(CUdevResource all, unsigned sms, CUdevResource& rest,
                             const std::string& doing) {
    CUdevResource taken{};
    unsigned groups = 1;
    check(cuDevSmResourceSplitByCount(&taken, &groups, &all, &rest, 0, sms), doing);
    if (groups == 0) throw std::runtime_error(doing + ": too few SMs are left");
    return taken;
  }

  CUgreenCtx open(CUdevResource sms) {
    CUdevResourceDesc description = nullptr;
    CUgreenCtx context = nullptr;
    check(cuDevResourceGenerateDesc(&description, &sms, 1), "describing a green context");
    check(cuGreenCtxCreate(&context, description, device_, CU_GREEN_CTX_DEFAULT_STREAM),
          "creating a green context");
    opened_.push_back(context);
    return context;
  }

  CUdevice device_ = 0;
  CUdevResource whole_{}, rest_{};
  std::vector<CUgreenCtx> by_process_, opened_;
};
