// Times the device's part of a call, without the time that the host takes to launch it.
#pragma once

#include <gpu/gpu.h>

namespace gpulab::harness {

// Both fields are in host memory that the device can reach.
struct Gate {
  volatile int isOpen;
  volatile int hasExpired;
};

// Keeps the default stream waiting until the host opens the gate. A call that waits for the device would never get to
// open it, so the kernel gives up after a few milliseconds: each read crosses the bus, and takes about a microsecond.
static __global__ void waitAtGateKernel(Gate* gate) {
  constexpr int mostReads = 2000;
  for (int read = 0; read < mostReads; ++read) {
    if (gate->isOpen) return;
  }
  gate->hasExpired = 1;
}

class DeviceTimer {
 public:
  DeviceTimer() {
    GPU_CHECK(gpuHostAlloc(&gate_, sizeof *gate_, gpuHostAllocMapped));
    GPU_CHECK(gpuHostGetDevicePointer(&gateOnDevice_, gate_));
    GPU_CHECK(gpuEventCreate(&start_));
    GPU_CHECK(gpuEventCreate(&stop_));
  }
  DeviceTimer(const DeviceTimer&) = delete;
  DeviceTimer& operator=(const DeviceTimer&) = delete;
  ~DeviceTimer() {
    (void)gpuEventDestroy(start_);
    (void)gpuEventDestroy(stop_);
    (void)gpuFreeHost(gate_);
  }

  // What is launched between start() and stop() queues behind the gate, and then runs with no gaps.
  void start() {
    gate_->isOpen = gate_->hasExpired = 0;
    waitAtGateKernel<<<1, 1>>>(gateOnDevice_);
    GPU_CHECK(gpuEventRecord(start_));
  }

  void stop() {
    (void)gpuEventRecord(stop_);  // It fails only after an error in the call, which the caller reports.
    gate_->isOpen = 1;
  }

  // Call it once the device has finished. It returns 0 if the gate expired, since the time then includes the host's.
  float milliseconds() const {
    float elapsed = 0;
    if (!gate_->hasExpired) GPU_CHECK(gpuEventElapsedTime(&elapsed, start_, stop_));
    return elapsed;
  }

 private:
  Gate* gate_ = nullptr;
  Gate* gateOnDevice_ = nullptr;
  gpuEvent_t start_{};
  gpuEvent_t stop_{};
};

}  // namespace gpulab::harness
