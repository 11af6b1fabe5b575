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

  // A case's random numbers depend only on the job's seed and the case's name.
  std::uint64_t nextRandom();
  // These random numbers depend only on the case's name, so they are the same for every seed.
  std::uint64_t nextArbitrary() { return randomBits(nameSeed_, arbitraryCount_++); }

  // The first failure sets the verdict. Every failure adds to the message.
  void fail(Verdict verdict, const Phrase& message);
  [[noreturn]] void failAndEndCase(Verdict verdict, const Phrase& message);
  void endCaseIfFailed();

  // Records a broken limit that the test checks itself. The first one sets the verdict, unless something else fails.
  void noteBrokenLimit(const Phrase& complaint);
  void noteCall(const std::string& description);

  // Adds the lab's own translations to a phrase that its test has made.
  Phrase withLabsTranslations(Phrase phrase) const;

  // The next call gets a new worker, on this simulated device profile. An empty name restores the job's own device.
  void useDevice(const std::string& profile);

  std::optional<Failure> provoked;  // The failure that the next call is expected to cause.
  bool stopsAfterOneCase = false;

 private:
  bool isChosen(const std::string& name) const;

  Job job_;
  Environment usualEnvironment_;
  WorkerLink worker_;
  Results results_;
  std::uint64_t caseSeed_ = 0;
  std::uint64_t randomCount_ = 0;
  std::uint64_t nameSeed_ = 0;
  std::uint64_t arbitraryCount_ = 0;
  std::optional<CaseResult> brokenLimit_;  // Its call and its message.
  std::string otherDevice_;
  bool hasHung_ = false;
};

}  // namespace gpulab::harness
