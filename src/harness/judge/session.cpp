#include "harness/judge/session.h"

#include <fcntl.h>

#include "base/language/language.h"

namespace gpulab::harness {
namespace {

Session* running = nullptr;

}  // namespace

Session::Session(Job job) : job_(std::move(job)), worker_(job_) { running = this; }
Session::~Session() { running = nullptr; }
Session& Session::current() { return *running; }

void Session::beginCase(const std::string& name) {
  results_.cases.push_back({.name = name});
  caseSeed_ = job_.seed;
  for (unsigned char letter : name) caseSeed_ = randomBits(caseSeed_, letter);
  randomCount_ = 0;
  provoked.reset();
  // Each further hang would cost the whole time limit again.
  if (hasHung_) fail(verdict::notRun, tr("not run, because an earlier case hung"));
}

std::uint64_t Session::nextRandom() {
  std::uint64_t bits = randomBits(caseSeed_, randomCount_);
  // A timed worker is given some of these, and randomBits alone can be run backwards to the seed.
  if (job_.benchmark) bits ^= randomBits(randomBits(~caseSeed_, 0), randomCount_);
  ++randomCount_;
  return bits;
}

void Session::endCase() {
  CaseResult& result = currentCase();
  hasHung_ = hasHung_ || result.verdict == verdict::hang;
  if (result.passed()) {
    result.call.clear();
    result.printed.clear();
  }
}

void Session::fail(const std::string& verdict, const std::string& message) {
  CaseResult& result = currentCase();
  if (result.passed()) result.verdict = verdict;
  if (!result.message.empty()) result.message += '\n';
  result.message += message;
}

void Session::failAndEndCase(const std::string& verdict, const std::string& message) {
  fail(verdict, message);
  throw CaseEnded{};
}

void Session::endCaseIfFailed() {
  if (!currentCase().passed()) throw CaseEnded{};
}

void Session::changeWorkerEnvironment(const Environment& environment) {
  worker_.stop();
  job_.workerEnvironment = environment;
}

std::string Session::takeSimulatorLines() {
  constexpr size_t mostBytes = 64 << 20;
  // The worker can put anything at that path, so neither follow a link nor wait on a pipe.
  Descriptor file(open(job_.simulatorReport.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK));
  std::string lines;
  char buffer[1 << 16];
  while (file.isOpen() && lines.size() < mostBytes) {
    ssize_t count = pread(file.get(), buffer, sizeof buffer, simulatorOffset_ + lines.size());
    if (count <= 0) break;
    lines.append(buffer, count);
  }
  lines.erase(lines.rfind('\n') + 1);
  simulatorOffset_ += lines.size();
  return lines;
}

}  // namespace gpulab::harness
