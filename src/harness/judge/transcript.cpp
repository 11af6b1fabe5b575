#include "harness/judge/transcript.h"

#include <fmt/core.h>

#include "harness/judge/element_text.h"

namespace gpulab::harness {
namespace {

void transcribe(const std::string& text) {
  Session& session = Session::current();
  if (session.job().writesTranscript && !session.currentCase().isHidden) session.currentCase().transcript += text;
}

// A matrix has a line for each row, and a vector one for every 16 elements.
void transcribeArray(const ArrayData& array) {
  constexpr std::size_t mostElements = 1280, usualLine = 16;
  if (!Session::current().job().smallInputs || array.element == Element::other) return;
  const std::size_t count = std::min(array.bytes.size() / array.elementBytes, mostElements);
  const std::size_t perLine = array.extents.size() > 1 ? array.extents.back() : usualLine;
  std::vector<std::string> numbers(count);
  std::size_t width = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const long double value = valueOf(array.element, &array.bytes[i * array.elementBytes]);
    numbers[i] = value == std::floor(value) ? show(array.element, value) : fmt::format("{:.4g}", value);
    width = std::max(width, numbers[i].size());
  }
  std::string text = fmt::format("  {} =", array.name);
  for (std::size_t i = 0; i < count; ++i)
    text += fmt::format("{} {:>{}}", i % perLine == 0 && count > perLine ? "\n   " : "", numbers[i], width);
  transcribe(text + (count < array.size() ? " ...\n" : "\n"));
}

}  // namespace

void transcribeCall(const Exchange& exchange) {
  transcribe(Session::current().currentCase().calls.back().description + '\n');
  for (const Passed& passed : exchange.passed) {
    if (passed.array != nullptr && (passed.array->role == Role::input || passed.array->role == Role::inPlace))
      transcribeArray(*passed.array);
  }
}

void transcribeOutput(const Answer& answer) {
  const std::string printed = answer.output + answer.errors;
  transcribe(printed.empty() || printed.ends_with('\n') ? printed : printed + '\n');
}

void transcribeResults(const Exchange& exchange) {
  for (const Passed& passed : exchange.passed) {
    if (passed.array != nullptr && (passed.array->role == Role::output || passed.array->role == Role::inPlace))
      transcribeArray(*passed.array);
  }
}

}  // namespace gpulab::harness
