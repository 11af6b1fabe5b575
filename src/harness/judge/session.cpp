#include "harness/judge/session.h"

#include <algorithm>

#include "base/language/language.h"

namespace gpulab::harness {
namespace {

Session* running = nullptr;

}  // namespace

Session::Session(Job job) : job_(std::move(job)), usualEnvironment_(job_.environment), worker_(job_) { running = this; }
Session::~Session() { running = nullptr; }
Session& Session::current() { return *running; }

bool Session::isChosen(const std::string& name) const {
  const std::string& chosen = job_.chosenCase;
  if (chosen.find_first_not_of("0123456789") == std::string::npos)
    return chosen.empty() || chosen == std::to_string(results_.cases.size() + 1);
  const auto chinese = job_.translations.find(name);
  return name.find(chosen) != std::string::npos ||
         (chinese != job_.translations.end() && chinese->second.find(chosen) != std::string::npos);
}

void Session::beginCase(const std::string& name) {
  const auto hasRun = [](const CaseResult& result) { return result.verdict != Verdict::notRun; };
  const bool isWanted =
      isChosen(name) && (job_.onlyCases.empty() || std::ranges::count(job_.onlyCases, results_.cases.size()) > 0) &&
      !((stopsAfterOneCase || !job_.chosenCase.empty()) && std::ranges::any_of(results_.cases, hasRun));
  results_.cases.push_back({.name = withLabsTranslations(name)});
  caseSeed_ = job_.seed;
  nameSeed_ = 0;
  for (unsigned char letter : name) {
    caseSeed_ = randomBits(caseSeed_, letter);
    nameSeed_ = randomBits(nameSeed_, letter);
  }
  randomCount_ = arbitraryCount_ = 0;
  brokenLimit_.reset();
  if (!isWanted) fail(Verdict::notRun, {});
  provoked.reset();
  // Each further hang would cost the whole time limit again.
  if (hasHung_) fail(Verdict::notRun, phrase("not run, because an earlier case hung"));
}

std::uint64_t Session::nextRandom() {
  std::uint64_t bits = randomBits(caseSeed_, randomCount_);
  // A benchmark's worker receives some of these numbers. randomBits() is invertible, so mix in a second stream to keep
  // the seed secret.
  if (job_.benchmark) bits ^= randomBits(randomBits(~caseSeed_, 0), randomCount_);
  ++randomCount_;
  return bits;
}

void Session::endCase() {
  CaseResult& result = currentCase();
  hasHung_ = hasHung_ || result.verdict == Verdict::hang;
  if (!result.passed()) return;
  result.printed.clear();
  result.call = brokenLimit_ ? brokenLimit_->call : Phrase();
  if (brokenLimit_) fail(Verdict::limit, brokenLimit_->message);
}

void Session::fail(Verdict verdict, const Phrase& message) {
  CaseResult& result = currentCase();
  if (result.passed()) result.verdict = verdict;
  if (!result.message.empty()) result.message += "\n";
  result.message += message;
}

void Session::failAndEndCase(Verdict verdict, const Phrase& message) {
  fail(verdict, message);
  throw CaseEnded{};
}

void Session::endCaseIfFailed() {
  if (!currentCase().passed()) throw CaseEnded{};
}

void Session::noteBrokenLimit(const Phrase& complaint) {
  if (!brokenLimit_ && !job_.smallInputs)
    brokenLimit_ = {.call = currentCase().call, .message = phrase("the result is right, but {}", complaint)};
}

void Session::noteCall(const std::string& description) {
  currentCase().call =
      otherDevice_.empty() ? description : phrase("{}, on the simulated {}", description, otherDevice_);
}

Phrase Session::withLabsTranslations(Phrase phrase) const {
  const std::string* text = phrase.verbatim();
  const auto chinese = job_.translations.find(text != nullptr ? *text : phrase.english);
  if (chinese == job_.translations.end()) return phrase;
  if (text != nullptr) return phraseInBothLanguages(*text, chinese->second);
  phrase.chinese = chinese->second;
  return phrase;
}

void Session::useDevice(const std::string& profile) {
  worker_.stop();
  otherDevice_ = profile;
  job_.environment = usualEnvironment_;
  if (profile.empty()) return;
  job_.environment["GPULAB_SIM_DEVICE"] = profile;
  job_.environment["GPULAB_SIM_WARP_SIZE"] = "";
}

}  // namespace gpulab::harness
