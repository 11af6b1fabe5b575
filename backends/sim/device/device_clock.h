// Simulated time above kernels: when the host queues each job, and when an engine runs it.
//
// Only calls and waits take time on this host. Its own work takes none, so that every run gives the same times.
#pragma once

#include <deque>

#include "device/job.h"
#include "device/repeats.h"
#include "schema/device_session.h"
#include "schema/launch.h"
#include "timing/kernel_time.h"

namespace gpulab::sim {

class DeviceClock {
 public:
  DeviceClock(Gpu& gpu, bool isForJudge);

  void spend(double hostSeconds) { now_ += hostSeconds; }
  void noteAllocation(MemoryKind kind, std::size_t bytes, bool frees);
  void noteQueued(Job& job);
  // Fills in the launch's estimate and its lines' shares, and how long the job takes.
  void timeKernel(Job& job, const Launch& launch, KnownLaunch& known);
  // Fills in how long a call of cuBLAS or another library takes.
  void timeLibraryCall(Job& job, const report::Counters& work);
  // The job has run. Fills in when.
  void schedule(Job& job);
  // The host waits for all the jobs that have run.
  void noteWait(bool isQueueEmpty);

  [[nodiscard]] double now() const { return now_; }
  // When the last of these jobs ended. They must have run.
  [[nodiscard]] double endOf(const Frontier& frontier) const;

  // A judge's call starts at time 0, with nothing in the caches.
  void beginCall();
  [[nodiscard]] report::CallTime callTime() const;

  const GpuTiming timing;

 private:
  struct Call {
    double busySeconds = 0;
    int keptBuffers = 0;
    bool hasWaited = false;
    bool involvesHost = false;
    std::optional<int> stream{};
  };

  struct Hardware {
    L2Cache l2;
    Engine multiprocessors{}, uploads{}, downloads{}, peerLink{};
  };

  Interval schedulePeerCopy(const Job& job, double ready);
  DramTraffic sweepL2(const Strided& side, const Job& job, bool writes);
  [[nodiscard]] double secondsInMemory(const DramTraffic& traffic, double l2Cycles) const;
  Interval scheduleCopy(const Job& job, double ready);

  Gpu& gpu_;
  const bool isForJudge_;
  std::deque<Hardware> devices_;
  double now_ = 0;
  double lastEnd_ = 0;
  std::vector<double> ends_;  // By job.
  std::uint64_t lastGraphLaunch_ = 0;
  Call call_;
};

}  // namespace gpulab::sim
