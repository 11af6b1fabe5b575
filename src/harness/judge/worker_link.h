// The judge's side of the protocol. The worker runs the student's code, so the judge must survive whatever it does.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "harness/judge/device_process.h"
#include "harness/protocol/protocol.h"

namespace gpulab::harness {

struct Answer {
  Verdict verdict = Verdict::passed;
  Phrase message{};
  std::string output{};
  std::string errors{};
  double milliseconds = 0;
  double wallMilliseconds = 0;
  std::vector<std::uint64_t> addresses{};  // By the argument's position.

  // These come from the simulated device, and not from the worker.
  std::string simulatorLines{};
  std::map<std::size_t, report::Bytes> deviceArrays{};  // By the argument's position.
  std::vector<report::Transfer> transfers{};
  report::CallTime time{};

  bool passed() const { return verdict == Verdict::passed; }
};

// One worker serves many calls, because a GPU is slow to start. After a failure, the next request gets a new worker. In
// the simulator, each worker has its own device.
class WorkerLink {
 public:
  explicit WorkerLink(const Job& job);
  ~WorkerLink();

  // These access the shared memory with pread and pwrite. With mmap, a worker could truncate it and cause SIGBUS here.
  void resize(std::uint64_t bytes);
  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void read(std::uint64_t offset, std::span<std::byte> bytes);

  // In the simulator, `call` has an array for each argument that isPlacedByJudge.
  Answer ask(const Request& request, report::BeginCall call = {});
  // Empty if the device cannot answer.
  std::string explain(report::ExplainValue value);
  void stop();

 private:
  Answer start();
  TimeIsUp startClock(double seconds);
  Answer askWorker(const Request& request, const TimeIsUp& timeIsUp);
  Answer askBoth(Request request, report::BeginCall call, const TimeIsUp& timeIsUp);
  Answer awaitReply(const TimeIsUp& timeIsUp, Clock::time_point began);
  Answer hang() const;
  void blameDeviceIfEnded(Answer& answer);

  const Job& job_;
  Descriptor sharedMemory_;
  Descriptor socket_;
  std::unique_ptr<DeviceProcess> device_;
  std::unique_ptr<Process> process_;
};

}  // namespace gpulab::harness
