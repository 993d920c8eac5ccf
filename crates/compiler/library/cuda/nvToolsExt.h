// NVTX marks a profiler's timeline. No profiler is attached, so its calls do nothing.
#pragma once

typedef uint64_t nvtxRangeId_t;
struct nvtxMessageValue_t { const char *ascii; };
struct nvtxEventAttributes_t {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t messageType;
  nvtxMessageValue_t message;
};
constexpr int NVTX_VERSION = 3, NVTX_EVENT_ATTRIB_STRUCT_SIZE = 48, NVTX_COLOR_ARGB = 1, NVTX_MESSAGE_TYPE_ASCII = 1;

__host__ int nvtxRangePush(const char *) { return 0; }
__host__ int nvtxRangePushA(const char *) { return 0; }
__host__ int nvtxRangePushEx(const nvtxEventAttributes_t *) { return 0; }
__host__ int nvtxRangePop() { return 0; }
__host__ nvtxRangeId_t nvtxRangeStart(const char *) { return 0; }
__host__ nvtxRangeId_t nvtxRangeStartA(const char *) { return 0; }
__host__ void nvtxRangeEnd(nvtxRangeId_t) {}
__host__ void nvtxMark(const char *) {}
__host__ void nvtxMarkA(const char *) {}
