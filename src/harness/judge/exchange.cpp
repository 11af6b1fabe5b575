#include "harness/judge/exchange.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdio>

#include "base/language/language.h"
#include "harness/judge/transcript.h"
#include "harness/test/device.h"
#include "schema/sim_report.h"

namespace gpulab::harness {
namespace {

constexpr std::uint64_t guardBytes = 4096;
constexpr std::uint64_t alignment = 256;

// Splits the argument list at the commas outside brackets.
// An argument that is not a plain identifier gets an empty name.
std::vector<std::string> namesIn(std::string_view spelling) {
  std::vector<std::string> names(1);
  int depth = 0;
  for (char letter : spelling) {
    depth += (letter == '(' || letter == '{') - (letter == ')' || letter == '}');
    if (letter == ',' && depth == 0) {
      names.emplace_back();
    } else if (letter != ' ') {
      names.back() += letter;
    }
  }
  for (std::string& name : names) {
    bool plain = std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
    if (!plain || std::isdigit(static_cast<unsigned char>(name[0])) != 0) name.clear();
  }
  return names;
}

Argument describeArray(const ArrayData& array, const Job& job) {
  Argument argument{};
  std::snprintf(argument.name, sizeof argument.name, "%s", array.name.c_str());
  argument.place = array.place;
  argument.role = array.role;
  argument.element = array.element;
  argument.elementBytes = array.elementBytes;
  argument.bytes = array.byteCount();
  argument.isPlacedByJudge =
      job.isSimulated() && !job.benchmark && argument.place == Place::device && argument.bytes > 0;
  argument.shared = job.benchmark ? argument.hasContents() && !array.recipe : !argument.isPlacedByJudge;
  if (array.recipe) argument.recipe = *array.recipe;
  if (!job.benchmark && (argument.isOnHost() || job.guardDeviceMemory)) argument.guardBytes = guardBytes;
  return argument;
}

Argument describeValue(const Passed& passed) {
  Argument argument{};
  argument.place = Place::value;
  argument.bytes = passed.value.size();
  argument.shared = true;
  return argument;
}

const char* typeNameOf(Element element) {
  constexpr std::array names = {"",
                                "int8_t",
                                "uint8_t",
                                "short",
                                "unsigned short",
                                "int",
                                "unsigned int",
                                "long long",
                                "unsigned long long",
                                "__half",
                                "__nv_bfloat16",
                                "float",
                                "double"};
  return names.at(static_cast<std::size_t>(element));
}

void share(const Argument& argument, const Passed& passed, WorkerLink& worker) {
  if (passed.array == nullptr) return worker.write(argument.offset, passed.value);
  auto guard = poisonBytes(argument.role == Role::input ? inputPoison : outputPoison, argument.guardBytes);
  std::uint64_t start = argument.offset + argument.guardBytes;
  worker.write(argument.offset, guard);
  if (argument.hasContents()) {
    worker.write(start, passed.array->bytes);
  } else {
    worker.write(start, poisonBytes(outputPoison, argument.bytes));
  }
  worker.write(start + argument.bytes, guard);
}

}  // namespace

std::vector<std::byte> poisonBytes(std::uint16_t poison, std::size_t count) {
  std::vector<std::byte> bytes(count);
  for (std::size_t i = 0; i < count; ++i) bytes[i] = static_cast<std::byte>(poison >> (i % 2 * 8));
  return bytes;
}

Exchange::Exchange(const char* function, const char* spelling, std::vector<Passed> arguments, std::size_t resultBytes)
    : passed(std::move(arguments)),
      resultBytes(resultBytes),
      provoked(std::exchange(Session::current().provoked, std::nullopt)) {
  Session& session = Session::current();
  std::vector<std::string> names = namesIn(spelling);
  names.resize(passed.size());
  std::snprintf(request.function, sizeof request.function, "%s", function);
  request.argumentCount = passed.size();

  auto reserve = [&](std::uint64_t bytes) {
    return std::exchange(request.sharedBytes, request.sharedBytes + (bytes / alignment + 1) * alignment);
  };
  request.resultOffset = reserve(resultBytes);
  request.resultBytes = resultBytes;

  CallRecord record;
  record.fidelity = session.job().fidelity;
  for (size_t i = 0; i < passed.size(); ++i) {
    Argument& argument = request.arguments[i];
    std::string shown = names[i];
    if (ArrayData* array = passed[i].array) {
      shown = array->name = names[i].empty() ? fmt::format("argument{}", i + 1) : names[i];
      argument = describeArray(*array, session.job());
      if (argument.hasContents()) record.inputBytes += argument.bytes;
      if (argument.role == Role::output || argument.role == Role::inPlace) record.outputBytes += argument.bytes;
    } else {
      shown += (shown.empty() || passed[i].text.empty() ? "" : " = ") + passed[i].text;
      argument = describeValue(passed[i]);
    }
    if (argument.shared) argument.offset = reserve(argument.guardedBytes());
    record.description += (i == 0 ? "" : ", ") + shown;
  }
  record.description = fmt::format("{}({})", function, record.description);
  session.noteCall(record.description);
  session.currentCase().calls.push_back(record);
  shareArguments();
}

void Exchange::shareArguments() const {
  WorkerLink& worker = Session::current().worker();
  worker.resize(request.sharedBytes);
  for (size_t i = 0; i < passed.size(); ++i) {
    if (request.arguments[i].shared) share(request.arguments[i], passed[i], worker);
  }
}

std::vector<report::DeviceArray> Exchange::deviceArrays() const {
  std::vector<report::DeviceArray> arrays;
  for (size_t i = 0; i < passed.size(); ++i) {
    const Argument& argument = request.arguments[i];
    if (!argument.isPlacedByJudge) continue;
    arrays.push_back({argument.name, argument.elementBytes,
                      argument.hasContents() ? passed[i].array->bytes : poisonBytes(outputPoison, argument.bytes),
                      argument.hasContents(), typeNameOf(argument.element)});
  }
  return arrays;
}

Answer Exchange::ask(Command command) {
  Session& session = Session::current();
  request.command = command;
  const bool traces = session.job().explainedCall == session.currentCase().calls.size();
  transcribeCall(*this);
  Answer answer = session.worker().ask(request, {deviceArrays(), std::nullopt, traces});
  transcribeOutput(answer);
  for (std::size_t i = 0; i < passed.size() && answer.passed(); ++i) {
    if (passed[i].array != nullptr)
      passed[i].array->tracedAddress = traces ? std::optional(answer.addresses[i]) : std::nullopt;
  }
  observed.printed = answer.output;
  if (command != Command::sample) session.currentCase().printed = answer.output + answer.errors;

  observed.simulated = isSimulated();
  bool failedAsMeant = !provoked || removeExpectedFailure(*provoked, answer) || !observed.simulated;
  if (observed.simulated) {
    report::SimReport simulator;
    simulator.addLines(answer.simulatorLines);
    session.currentCase().calls.back().simulatorLines += answer.simulatorLines;
    observed.launches = simulator.launches();
    observed.operations = simulator.operations();
    for (const report::Finding& finding : simulator.findings()) {
      if (finding.severity != report::Severity::error || !session.currentCase().passed()) continue;
      session.fail(verdictOf(finding.kind), phrase("the simulator found an error: {}", finding.message));
    }
  }
  if (answer.verdict != Verdict::passed) {
    session.endCaseIfFailed();  // If the simulator has reported an error, keep that more precise message.
    session.failAndEndCase(answer.verdict, answer.message);
  }
  if (!failedAsMeant) {
    session.failAndEndCase(Verdict::wrongOutput,
                           phrase("this call is meant to fail on the GPU, but nothing did; launch the kernel with the "
                                  "arguments as they are, and let the runtime find the error"));
  }
  return answer;
}

Observed callWorker(const char* function, const char* spelling, std::vector<Passed> arguments, void* result,
                    std::size_t resultBytes) {
  Session& session = Session::current();
  session.endCaseIfFailed();
  if (session.job().estimates()) prepareForEstimate(arguments);
  Exchange exchange(function, spelling, std::move(arguments), resultBytes);
  if (session.job().benchmark) {
    runTimed(exchange);
    exchange.result.resize(resultBytes);
    session.worker().read(exchange.request.resultOffset, exchange.result);
  } else if (session.job().estimates()) {
    runEstimated(exchange);
  } else {
    runChecked(exchange);
    transcribeResults(exchange);
  }
  std::ranges::copy(exchange.result, static_cast<std::byte*>(result));
  return std::move(exchange.observed);
}

}  // namespace gpulab::harness
