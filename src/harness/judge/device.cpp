#include "harness/test/device.h"

#include <map>
#include <stdexcept>

#include "base/language/language.h"
#include "harness/judge/session.h"
#include "harness/protocol/probe.h"

namespace gpulab::harness {
namespace {

DeviceFacts askProbe(const Job& job) {
  Finished probe = runProbe(job.probe, job.environment);
  if (!probe.succeeded()) throw std::runtime_error(tr("the device does not describe itself: {}", probe.errors));

  const ProbedDevice facts = devicesIn(probe.output).at(0);
  return {.major = std::stoi(facts.at("major")),
          .minor = std::stoi(facts.at("minor")),
          .multiprocessors = std::stoi(facts.at("multiprocessors")),
          .warpSize = std::stoi(facts.at("warp_size")),
          .maxThreadsPerBlock = std::stoi(facts.at("threads_per_block")),
          .maxThreadsPerMultiprocessor = std::stoi(facts.at("threads_per_multiprocessor")),
          .sharedBytesPerBlock = std::stoull(facts.at("shared_bytes_per_block")),
          .mostSharedBytesPerBlock = std::stoull(facts.at("most_shared_bytes_per_block")),
          .memoryBytes = std::stoull(facts.at("memory_bytes")),
          .bytesPerSecond = std::stod(facts.at("bytes_per_second"))};
}

}  // namespace

DeviceFacts testedDevice() {
  static std::map<Environment, DeviceFacts> known;  // Cached, because a GPU is slow to start.
  const Job& job = Session::current().job();
  if (!known.contains(job.environment)) known[job.environment] = askProbe(job);
  return known[job.environment];
}

bool isSimulated() { return Session::current().job().isSimulated(); }

void onDevices(const std::vector<std::string>& profiles, const std::function<void()>& test) {
  test();
  if (!isSimulated()) return;
  Session& session = Session::current();
  try {
    for (const std::string& profile : profiles) {
      session.endCaseIfFailed();
      session.useDevice(profile);
      test();
    }
  } catch (...) {
    session.useDevice("");
    throw;
  }
  session.useDevice("");
}

}  // namespace gpulab::harness
