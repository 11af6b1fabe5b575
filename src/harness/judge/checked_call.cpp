// A call whose every array comes back: inputs must be unchanged, and guard zones untouched.

#include <algorithm>

#include "base/language/language.h"
#include "harness/judge/exchange.h"

namespace gpulab::harness {
namespace {

std::vector<std::byte> fetch(std::uint64_t offset, std::uint64_t count) {
  std::vector<std::byte> bytes(count);
  Session::current().worker().read(offset, bytes);
  return bytes;
}

std::optional<std::size_t> firstDifference(const std::vector<std::byte>& a, const std::vector<std::byte>& b) {
  auto different = std::ranges::mismatch(a, b).in1;
  if (different == a.end()) return std::nullopt;
  return different - a.begin();
}

void checkGuards(const Argument& argument, const ArrayData& array) {
  auto guard = poisonBytes(argument.role == Role::input ? inputPoison : outputPoison, argument.guardBytes);
  auto fail = [&](std::int64_t element) {
    Session::current().failAndEndCase(
        verdict::outOfBounds, element < 0 ? tr("something wrote before the start of `{}`: to element {}, but it has {}",
                                               array.name, element, array.size())
                                          : tr("something wrote past the end of `{}`: to element {}, but it has {}",
                                               array.name, element, array.size()));
  };
  if (auto byte = firstDifference(guard, fetch(argument.offset + guard.size() + argument.bytes, guard.size()))) {
    fail(static_cast<std::int64_t>(array.size() + *byte / array.elementBytes));
  }
  if (auto byte = firstDifference(guard, fetch(argument.offset, guard.size()))) {
    fail(-static_cast<std::int64_t>((guard.size() - *byte - 1) / array.elementBytes + 1));
  }
}

}  // namespace

void runChecked(Exchange& exchange) {
  exchange.ask(Command::call);
  if (exchange.provoked == Failure::kernel) return;
  for (size_t i = 0; i < exchange.passed.size(); ++i) {
    ArrayData* array = exchange.passed[i].array;
    if (array == nullptr) continue;
    const Argument& argument = exchange.request.arguments[i];
    checkGuards(argument, *array);
    if (array->role == Role::scratch) continue;

    std::vector<std::byte> after = fetch(argument.offset + argument.guardBytes, argument.bytes);
    if (array->role != Role::input) {
      array->bytes = std::move(after);
      array->recipe.reset();
    } else if (auto byte = firstDifference(array->bytes, after)) {
      Session::current().failAndEndCase(
          verdict::inputChanged, tr("`{0}` is an input and must stay as it is, but {0}{1} was changed", array->name,
                                    array->coordinates(*byte / array->elementBytes)));
    }
  }
}

}  // namespace gpulab::harness
