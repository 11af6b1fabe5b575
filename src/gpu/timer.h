#pragma once

#include <gpu/check.h>

namespace gpu {

// Times the work queued on a stream between start() and stop(), by the device's own clock.
class Timer {
 public:
  explicit Timer(gpuStream_t stream = nullptr) : stream_(stream) {
    GPU_CHECK(gpuEventCreate(&start_));
    GPU_CHECK(gpuEventCreate(&stop_));
  }
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() {
    (void)gpuEventDestroy(start_);
    (void)gpuEventDestroy(stop_);
  }

  void start() { GPU_CHECK(gpuEventRecord(start_, stream_)); }

  // Waits for the work, and returns the milliseconds since start().
  float stop() {
    float milliseconds = 0;
    GPU_CHECK(gpuEventRecord(stop_, stream_));
    GPU_CHECK(gpuEventSynchronize(stop_));
    GPU_CHECK(gpuEventElapsedTime(&milliseconds, start_, stop_));
    return milliseconds;
  }

 private:
  gpuStream_t stream_;
  gpuEvent_t start_{};
  gpuEvent_t stop_{};
};

}  // namespace gpu
