// NVTX: named ranges of the host's time, which the timeline of `gpulab profile` shows. A mark has no length, and is not
// shown.
#pragma once

#include <stdint.h>

#include "../gpulab_sim/runtime_api.h"

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum nvtxMessageType_t { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };
using nvtxRangeId_t = uint64_t;

struct nvtxEventAttributes_t {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t messageType;
  union {
    const char* ascii;
  } message;
};

namespace gpulab_sim {

struct OpenRange {
  nvtxRangeId_t id;
  int depth;
  OpenRange* outer;
};

inline OpenRange*& innermostRange() {
  thread_local OpenRange* range = nullptr;
  return range;
}

inline const char* messageOf(const nvtxEventAttributes_t* event) {
  return event->messageType == NVTX_MESSAGE_TYPE_ASCII ? event->message.ascii : "";
}

}  // namespace gpulab_sim

inline nvtxRangeId_t nvtxRangeStartA(const char* name) { return gpulabSimBeginRange(name); }
inline nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) {
  return nvtxRangeStartA(gpulab_sim::messageOf(event));
}
inline void nvtxRangeEnd(nvtxRangeId_t range) { gpulabSimEndRange(range); }

// These return the depth of the range, from 0.
inline int nvtxRangePushA(const char* name) {
  gpulab_sim::OpenRange*& range = gpulab_sim::innermostRange();
  range = new gpulab_sim::OpenRange{nvtxRangeStartA(name), range != nullptr ? range->depth + 1 : 0, range};
  return range->depth;
}
inline int nvtxRangePushEx(const nvtxEventAttributes_t* event) { return nvtxRangePushA(gpulab_sim::messageOf(event)); }
inline int nvtxRangePop() {
  gpulab_sim::OpenRange*& range = gpulab_sim::innermostRange();
  if (range == nullptr) return -1;
  const gpulab_sim::OpenRange ended = *range;
  delete range;
  range = ended.outer;
  nvtxRangeEnd(ended.id);
  return ended.depth;
}

inline void nvtxMarkA(const char*) {}
inline void nvtxMarkEx(const nvtxEventAttributes_t*) {}
inline void nvtxNameOsThreadA(uint32_t, const char*) {}
inline void nvtxNameCudaDeviceA(int, const char*) {}
inline void nvtxNameCudaStreamA(cudaStream_t, const char*) {}
inline void nvtxNameCudaEventA(cudaEvent_t, const char*) {}

#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxMark nvtxMarkA
#define nvtxNameOsThread nvtxNameOsThreadA
