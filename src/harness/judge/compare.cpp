#include "harness/test/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/language/language.h"
#include "base/text/wording.h"
#include "harness/judge/exchange.h"
#include "harness/judge/pattern.h"

namespace gpulab::harness {
namespace {

constexpr std::size_t shownElements = 5;

long double valueOf(Element element, const std::byte* bytes) {
  long double result = 0;
  visitElement(element, [&](auto value) {
    std::memcpy(&value, bytes, sizeof value);
    result = value;
  });
  return result;
}

// With the fewest digits that tell it from its neighbours.
std::string show(Element element, long double value) {
  if (element == Element::f16 || element == Element::bf16) return fmt::format("{:.5g}", value);
  if (element == Element::f32) return fmt::format("{}", static_cast<float>(value));
  if (element == Element::f64) return fmt::format("{}", static_cast<double>(value));
  return fmt::format("{:.0f}", value);
}

bool isPoison(const ArrayData& output, std::size_t index, const std::byte* bytes) {
  if (output.role != Role::output) return false;
  static const std::vector<std::byte> poison = poisonBytes(outputPoison, sizeof(double) + 1);
  return std::equal(bytes, bytes + output.elementBytes, &poison[index * output.elementBytes % 2]);
}

std::string describe(const ArrayData& output, std::size_t index, Expected wanted, long double actual, bool unwritten) {
  std::string element = output.name + output.coordinates(index);
  std::string value = show(output.element, wanted.value);
  if (wanted.tolerance > 0) value = tr("{} (within {:.2g})", value, wanted.tolerance);
  return "\n  " + (unwritten ? tr("{}: expected {}, but it was never written", element, value)
                             : tr("{}: expected {}, but it is {}", element, value, show(output.element, actual)));
}

}  // namespace

void compare(const ArrayData& output, const std::function<Expected(std::size_t)>& expected) {
  if (!Session::current().job().compareOutputs) return;
  bool sampled = !output.sampled.empty();
  std::size_t count = sampled ? output.sampled.size() : output.size();
  if (output.bytes.size() != count * output.elementBytes) {
    throw std::logic_error("the lab's test compares an output that no CALL has filled");
  }

  Mismatches mismatches;
  std::string examples;
  for (std::size_t i = 0; i < count; ++i) {
    std::size_t index = sampled ? output.sampled[i] : i;
    const std::byte* bytes = &output.bytes[i * output.elementBytes];
    long double actual = valueOf(output.element, bytes);
    Expected wanted = expected(index);
    if (actual == wanted.value || std::abs(actual - wanted.value) <= wanted.tolerance) continue;

    bool unwritten = isPoison(output, index, bytes);
    mismatches.indices.push_back(index);
    mismatches.unwritten += unwritten;
    mismatches.zero += actual == 0;
    mismatches.notANumber += std::isnan(actual);
    if (mismatches.indices.size() <= shownElements) examples += describe(output, index, wanted, actual, unwritten);
  }
  if (mismatches.indices.empty()) return;

  std::string summary = sampled ? tr("{} of {} sampled elements are wrong", mismatches.indices.size(), count)
                                : describePattern(mismatches, output.extents);
  Session::current().failAndEndCase(verdict::wrongOutput, tr("in `{}`, {}", output.name, summary) + examples);
}

void checkLines(const std::string& printed, const std::vector<std::vector<std::string>>& groups) {
  auto fail = [](const std::string& message) { Session::current().failAndEndCase(verdict::wrongOutput, message); };
  std::vector<std::string_view> lines = splitLines(printed);
  std::size_t next = 0;
  for (const std::vector<std::string>& group : groups) {
    for (std::multiset<std::string_view> missing(group.begin(), group.end()); !missing.empty(); ++next) {
      std::string wanted = fmt::format("\"{}\"", *missing.begin());
      if (missing.size() > 1) wanted = tr("{} (or one of {} like it)", wanted, missing.size() - 1);
      if (next == lines.size()) fail(tr("line {} should be {}, but the output has ended", next + 1, wanted));
      auto found = missing.find(lines[next]);
      if (found == missing.end()) fail(tr("line {} should be {}, but is \"{}\"", next + 1, wanted, lines[next]));
      missing.erase(found);
    }
  }
  if (next < lines.size()) fail(tr("the output should end, but line {} is \"{}\"", next + 1, lines[next]));
}

void leaveUnchecked(const std::string& whatAndWhy) { Session::current().currentCase().unchecked.push_back(whatAndWhy); }

}  // namespace gpulab::harness
