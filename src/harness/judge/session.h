// The state of a running judge, which a lab's test never sees.
#pragma once

#include <optional>
#include <string>

#include "harness/judge/worker_link.h"
#include "harness/protocol/job.h"
#include "harness/test/provoke.h"

namespace gpulab::harness {

// Thrown to leave a case that has failed.
struct CaseEnded {};

class Session {
 public:
  explicit Session(Job job);
  ~Session();
  static Session& current();

  const Job& job() const { return job_; }
  WorkerLink& worker() { return worker_; }
  Results& results() { return results_; }
  CaseResult& currentCase() { return results_.cases.back(); }

  void beginCase(const std::string& name);
  void endCase();

  // A case's numbers depend only on the job's seed and the case's name.
  std::uint64_t nextRandom();

  // The first failure gives the verdict, and each adds to the message.
  void fail(const std::string& verdict, const std::string& message);
  [[noreturn]] void failAndEndCase(const std::string& verdict, const std::string& message);
  void endCaseIfFailed();

  // The lines that the simulator has written since the last time.
  std::string takeSimulatorLines();

  // The next call gets a new worker.
  void changeWorkerEnvironment(const Environment& environment);

  std::optional<Failure> provoked;  // By the next call.

 private:
  Job job_;
  WorkerLink worker_;
  Results results_;
  std::uint64_t caseSeed_ = 0;
  std::uint64_t randomCount_ = 0;
  std::uint64_t simulatorOffset_ = 0;
  bool hasHung_ = false;
};

}  // namespace gpulab::harness
