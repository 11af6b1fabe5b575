// The judge's side of the protocol. The worker runs a student's code, so nothing that it does may hurt the judge.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "harness/protocol/job.h"
#include "harness/protocol/protocol.h"

namespace gpulab::harness {

struct Answer {
  std::string verdict = verdict::passed;
  std::string message{};
  std::string output{};
  std::string errors{};
  double milliseconds = 0;
  double wallMilliseconds = 0;
};

// One worker serves call after call, since a GPU takes long to start. After a failure the next request gets a new one.
class WorkerLink {
 public:
  explicit WorkerLink(const Job& job);
  ~WorkerLink();

  // Shared memory. It is read and written as a file, so that a worker that truncates it cannot cause a signal here.
  void resize(std::uint64_t bytes);
  void write(std::uint64_t offset, std::span<const std::byte> bytes);
  void read(std::uint64_t offset, std::span<std::byte> bytes);

  Answer ask(const Request& request);
  void stop();

 private:
  Answer start();
  Answer awaitReply(double seconds, Clock::time_point began);

  const Job& job_;
  Descriptor sharedMemory_;
  Descriptor socket_;
  std::unique_ptr<Process> process_;
};

}  // namespace gpulab::harness
