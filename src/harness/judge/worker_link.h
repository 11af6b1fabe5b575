// The judge's side of the protocol. The worker runs a student's code, so nothing that it does may hurt the judge.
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

  // These come from the simulated device, and not from the worker.
  std::string simulatorLines{};
  std::map<std::size_t, report::Bytes> deviceArrays{};  // By the argument's position.
  std::vector<report::Transfer> transfers{};

  bool passed() const { return verdict == Verdict::passed; }
};

// One worker serves call after call, since a GPU takes long to start. After a failure the next request gets a new one.
// In the simulator, each worker has a device of its own.
class WorkerLink {
 public:
  explicit WorkerLink(const Job& job);
  ~WorkerLink();

  // Shared memory. It is read and written as a file, so that a worker that truncates it cannot cause a signal here.
  void resize(std::uint64_t bytes);
  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void read(std::uint64_t offset, std::span<std::byte> bytes);

  // In the simulator, `call` has an array for each argument that isPlacedByJudge.
  Answer ask(const Request& request, report::BeginCall call = {});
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
