// Runs a call and reads back its arrays. The inputs must be unchanged, and the guard zones around the arrays intact.

#include <algorithm>

#include "harness/judge/exchange.h"
#include "harness/judge/host_share.h"

namespace gpulab::harness {
namespace {

using report::Bytes;

Bytes fetch(std::uint64_t offset, std::uint64_t count) {
  Bytes bytes(count);
  Session::current().worker().read(offset, bytes);
  return bytes;
}

std::optional<std::size_t> firstDifference(const Bytes& a, const Bytes& b) {
  if (a == b) return std::nullopt;
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

void checkGuards(const Argument& argument, const ArrayData& array) {
  auto guard = poisonBytes(argument.role == Role::input ? inputPoison : outputPoison, argument.guardBytes);
  auto fail = [&](std::int64_t element) {
    Session::current().failAndEndCase(
        Verdict::outOfBounds, element < 0
                                  ? phrase("something wrote before the start of `{}`: to element {}, but it has {}",
                                           array.name, element, array.size())
                                  : phrase("something wrote past the end of `{}`: to element {}, but it has {}",
                                           array.name, element, array.size()));
  };
  if (auto byte = firstDifference(guard, fetch(argument.offset + guard.size() + argument.bytes, guard.size()))) {
    fail(static_cast<std::int64_t>(array.size() + *byte / array.elementBytes));
  }
  if (auto byte = firstDifference(guard, fetch(argument.offset, guard.size()))) {
    fail(-static_cast<std::int64_t>((guard.size() - *byte - 1) / array.elementBytes + 1));
  }
}

bool isResult(const Argument& argument) {
  return argument.place != Place::value && (argument.role == Role::output || argument.role == Role::inPlace);
}

// Returns the contents of each argument after the call, in order. The return value comes last.
std::vector<Bytes> contentsAfter(const Exchange& exchange, Answer& answer) {
  std::vector<Bytes> contents(exchange.passed.size());
  for (size_t i = 0; i < contents.size(); ++i) {
    const Argument& argument = exchange.request.arguments[i];
    if (argument.place == Place::value || argument.role == Role::scratch) continue;
    contents[i] = argument.isPlacedByJudge ? std::move(answer.deviceArrays[i])
                                           : fetch(argument.offset + argument.guardBytes, argument.bytes);
  }
  contents.push_back(fetch(exchange.request.resultOffset, exchange.resultBytes));
  return contents;
}

CallData dataOf(const Exchange& exchange, const std::vector<Bytes>& after) {
  CallData data;
  for (size_t i = 0; i < exchange.passed.size(); ++i) {
    const Argument& argument = exchange.request.arguments[i];
    const ArrayData* array = exchange.passed[i].array;
    if (array != nullptr && argument.hasContents())
      data.inputs.push_back({array->bytes, argument.elementBytes, argument.isOnHost()});
    if (isResult(argument)) data.results.push_back({after[i], argument.elementBytes, argument.isOnHost()});
  }
  // The return value counts as a result only if there is no output array. Otherwise it is just a status or a count.
  if (data.results.empty() && exchange.resultBytes > 0)
    data.results.push_back({after.back(), exchange.resultBytes, true});
  return data;
}

// Repeats the call, but the device receives filler bytes in place of the input. If the results stay the same, the
// kernels did not compute them. A second filler value rules out a match by chance.
bool resultsIgnoreDevice(Exchange& exchange, const std::vector<Bytes>& after, std::uint64_t resultBytes) {
  constexpr std::uint64_t slack = 64;
  WorkerLink& worker = Session::current().worker();
  bool areSame = true;
  for (const std::byte filler : {std::byte{0}, std::byte{0x3f}}) {
    exchange.shareArguments();
    Answer answer = worker.ask(exchange.request,
                               {exchange.deviceArrays(), report::UploadOverride{2 * resultBytes + slack, filler}});
    areSame = answer.passed() && contentsAfter(exchange, answer) == after;
    if (!areSame) break;
  }
  worker.stop();  // Restart the worker, because the filler may have left it in a state that no real call would.
  return areSame;
}

void recordHostWork(Exchange& exchange, const std::vector<Bytes>& after, std::span<const report::Transfer> transfers) {
  CallData data = dataOf(exchange, after);
  data.transfers = transfers;
  const HostWork work = findHostWork(data);
  CallRecord& record = Session::current().currentCase().calls.back();
  const bool isCleared = work.share > 0 && work.mayBeFinalStep &&
                         !resultsIgnoreDevice(exchange, after, record.outputBytes + exchange.resultBytes);
  record.hostShare = isCleared ? 0 : work.share;
  record.mayHideHostWork = work.mayBeDisguised;
}

}  // namespace

void runChecked(Exchange& exchange) {
  Answer answer = exchange.ask(Command::call);
  takeResults(exchange, answer);
}

void takeResults(Exchange& exchange, Answer& answer) {
  std::vector<Bytes> after = contentsAfter(exchange, answer);
  exchange.result = after.back();
  if (exchange.provoked == Failure::kernel) return;
  for (size_t i = 0; i < exchange.passed.size(); ++i) {
    const ArrayData* array = exchange.passed[i].array;
    if (array == nullptr) continue;
    checkGuards(exchange.request.arguments[i], *array);
    if (auto byte = array->role == Role::input ? firstDifference(array->bytes, after[i]) : std::nullopt) {
      Session::current().failAndEndCase(
          Verdict::inputChanged, phrase("`{0}` is an input and must stay as it is, but {0}{1} was changed", array->name,
                                        array->coordinates(*byte / array->elementBytes)));
    }
  }
  const bool needsHostWork = exchange.observed.simulated &&
                             Session::current().job().fidelity != Fidelity::sampledTime &&
                             !Session::current().job().debugs && Session::current().job().explainedCall == 0;
  if (needsHostWork && !exchange.provoked) recordHostWork(exchange, after, answer.transfers);
  for (size_t i = 0; i < exchange.passed.size(); ++i) {
    if (!isResult(exchange.request.arguments[i])) continue;
    exchange.passed[i].array->bytes = std::move(after[i]);
    exchange.passed[i].array->recipe.reset();
  }
}

}  // namespace gpulab::harness
