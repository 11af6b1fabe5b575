#include "harness/test/benchmark.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/judge/exchange.h"
#include "harness/test/device.h"

namespace gpulab::harness {
namespace {

// A round is a few warm-up runs and then some timed runs, each on fresh inputs. Only the last run is checked. The
// number of runs is random, so the worker cannot tell which run that is. Runs that time the whole call alternate with
// runs that time only the device's work.
constexpr int rounds = 5;
constexpr double warmUpMilliseconds = 20;
constexpr int mostWarmUps = 20;
constexpr int fewestTimedRuns = 4;
constexpr int mostTimedRuns = 16;

// A long run averages out its own noise, so fewer runs are needed.
constexpr double longRunMilliseconds = 8;
constexpr int fewestLongRuns = 2;
constexpr int mostLongRuns = 5;

std::size_t sampleCount = 0;  // How many output elements the current benchmark checks.

Answer runOnce(Exchange& exchange, Command timer, bool onTheTestsInputs) {
  for (size_t i = 0; i < exchange.passed.size(); ++i) {
    const ArrayData* array = exchange.passed[i].array;
    if (array == nullptr || !array->recipe) continue;
    exchange.request.arguments[i].recipe.seed =
        onTheTestsInputs ? array->recipe->seed : Session::current().nextRandom();
  }
  exchange.ask(Command::prepare);
  return exchange.ask(timer);
}

// The host can compute on such arrays without waiting for the device.
bool passesHostMemory(const Request& request) {
  return std::any_of(request.arguments, request.arguments + request.argumentCount, [](const Argument& argument) {
    return argument.place != Place::value && argument.place != Place::device;
  });
}

std::vector<std::uint64_t> chooseSamples(std::size_t size) {
  std::vector<std::uint64_t> indices(std::min(size, sampleCount));
  std::iota(indices.begin(), indices.end(), 0);
  if (size <= sampleCount) return indices;
  for (std::uint64_t& index : indices) index = Session::current().nextRandom() % size;
  indices.front() = 0;
  indices.back() = size - 1;
  std::ranges::sort(indices);
  return indices;
}

void fetchSamples(Exchange& exchange, std::uint32_t argument, ArrayData& array) {
  WorkerLink& worker = Session::current().worker();
  std::vector<std::uint64_t> indices = chooseSamples(array.size());
  auto indexBytes = std::as_bytes(std::span(indices));
  array.bytes.resize(indices.size() * array.elementBytes);

  Request& request = exchange.request;
  request.sampledArgument = argument;
  request.sampleCount = indices.size();
  request.sampleOffset = request.sharedBytes;
  // This keeps the size a multiple of 8 bytes.
  request.sharedBytes += indexBytes.size() + array.bytes.size() * sizeof(std::uint64_t);
  worker.write(request.sharedBytes - 1, std::vector<std::byte>(1));  // Grows the shared memory.
  worker.write(request.sampleOffset, indexBytes);
  exchange.ask(Command::sample);
  worker.read(request.sampleOffset + indexBytes.size(), array.bytes);

  array.recipe.reset();
  if (indices.size() < array.size()) array.sampled = std::move(indices);
}

bool isResult(const ArrayData* array) {
  return array != nullptr && (array->role == Role::output || array->role == Role::inPlace);
}

// The reference for every element of a benchmark's output would take too long.
void keepSamples(ArrayData& array) {
  std::vector<std::uint64_t> indices = chooseSamples(array.size());
  if (indices.size() == array.size()) return;
  std::vector<std::byte> kept;
  for (const std::uint64_t index : indices)
    kept.insert(kept.end(), array.at(index), array.at(index) + array.elementBytes);
  array.bytes = std::move(kept);
  array.sampled = std::move(indices);
}

}  // namespace

void runTimed(Exchange& exchange) {
  exchange.request.flushBytes = Session::current().job().flushBytes;
  double warmedUp = 0, lastRun = 0;
  for (int run = 0; run < mostWarmUps && (run < 2 || warmedUp < warmUpMilliseconds); ++run) {
    lastRun = runOnce(exchange, Command::time, false).wallMilliseconds;
    warmedUp += lastRun;
  }
  Timing& timing = Session::current().currentCase().timing;
  int runs = lastRun > longRunMilliseconds ? randomInt(fewestLongRuns, mostLongRuns)
                                           : randomInt(fewestTimedRuns, mostTimedRuns);
  timing.includesHost |= isSimulated() || passesHostMemory(exchange.request);
  if (!timing.includesHost) runs = 2 * runs + randomInt(0, 1);
  for (int run = 0; run < runs; ++run) {
    const bool timesDevice = !timing.includesHost && run % 2 == 1;
    Answer answer = runOnce(exchange, timesDevice ? Command::timeDevice : Command::time, run + 1 == runs);
    // The worker is not trusted, and JSON cannot hold NaN or infinity.
    const double milliseconds = std::isfinite(answer.milliseconds) ? answer.milliseconds : 0;
    (timesDevice ? timing.deviceMilliseconds : timing.milliseconds).push_back(milliseconds);
    if (!timesDevice) timing.wallMilliseconds.push_back(answer.wallMilliseconds);
  }
  for (std::uint32_t i = 0; i < exchange.passed.size(); ++i) {
    ArrayData* array = exchange.passed[i].array;
    if (isResult(array)) fetchSamples(exchange, i, *array);
  }
}

void prepareForEstimate(const std::vector<Passed>& arguments) {
  constexpr std::size_t mostBytes = 256 << 20;
  std::size_t bytes = 0;
  for (const Passed& argument : arguments) bytes += argument.array != nullptr ? argument.array->byteCount() : 0;
  if (bytes > mostBytes) Session::current().failAndEndCase(Verdict::notRun, {});
  for (const Passed& argument : arguments) {
    if (argument.array != nullptr && argument.array->recipe) argument.array->generate();
  }
}

void runEstimated(Exchange& exchange) {
  Answer answer = exchange.ask(Command::call);
  if (answer.time.keepsMemory) {  // On a GPU, the runs that warm up pay for what is allocated only once.
    Session::current().currentCase().calls.back().simulatorLines.clear();
    exchange.shareArguments();
    answer = exchange.ask(Command::call);
  }
  Timing& timing = Session::current().currentCase().timing;
  timing.milliseconds = {answer.time.wholeMilliseconds};
  timing.deviceMilliseconds = {answer.time.deviceMilliseconds};
  timing.includesHost |= answer.time.involvesHost || passesHostMemory(exchange.request);
  const auto isSampled = [](const report::Launch& launch) { return launch.simulatedBlocks.has_value(); };
  if (std::ranges::any_of(exchange.observed.launches, isSampled)) throw CaseEnded{};  // There is nothing to compare.

  takeResults(exchange, answer);
  for (const Passed& passed : exchange.passed) {
    if (isResult(passed.array)) keepSamples(*passed.array);
  }
}

void measure(Work work, const std::function<void()>& test, std::size_t samples) {
  Session::current().endCaseIfFailed();
  sampleCount = samples;
  Timing& timing = Session::current().currentCase().timing;
  timing.bytes = work.bytes;
  timing.flops = work.flops;
  timing.includesHost = work.includesHost;
  const int runs = Session::current().job().estimates() ? 1 : rounds;
  for (; timing.verifiedRuns < runs; ++timing.verifiedRuns) test();
}

}  // namespace gpulab::harness
