#include "harness/test/array.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>

#include "harness/judge/session.h"

namespace gpulab::harness {
namespace {

// At most ten round values from the same range: digits if it has them, and else multiples of a power of two.
Distribution readable(const Distribution& range) {
  constexpr int mostValues = 10;
  if (range.count <= mostValues) return range;
  const double span = range.step * static_cast<double>(range.count - 1);
  if (range.step == 1) {
    const auto low = static_cast<std::int64_t>(std::clamp(0.0, range.low, range.low + span - (mostValues - 1)));
    return wholeNumbers(low, low + mostValues - 1);
  }
  const double step = std::exp2(std::ceil(std::log2(span / mostValues)));
  const double low = std::ceil(range.low / step) * step;
  return {low, static_cast<float>(step), static_cast<std::uint64_t>((range.low + span - low) / step) + 1};
}

// The test chose its sizes with care, so small inputs are a selection of them. They may be of the smallest alone.
template <class Size, class Count>
std::vector<Size> keepSmall(std::vector<Size> chosen, Count elementsOf, std::int64_t mostElements) {
  if (!Session::current().job().smallInputs) return chosen;
  const std::int64_t limit = std::max<std::int64_t>(mostElements, elementsOf(std::ranges::min(chosen, {}, elementsOf)));
  std::erase_if(chosen, [&](const Size& size) { return elementsOf(size) > limit; });
  return chosen;
}

}  // namespace

ArrayData::ArrayData(Element element, std::size_t elementBytes, Extents extents, Role role)
    : element(element), elementBytes(elementBytes), extents(std::move(extents)), role(role) {}

std::size_t ArrayData::size() const {
  return std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies<>());
}

std::string ArrayData::coordinates(std::size_t index) const {
  std::string text;
  for (auto extent = extents.rbegin(); extent != extents.rend(); ++extent) {
    text.insert(0, '[' + std::to_string(index % *extent) + ']');
    index /= *extent;
  }
  return text;
}

void ArrayData::randomise(Distribution distribution) {
  const Job& job = Session::current().job();
  recipe = Recipe{job.smallInputs ? readable(distribution) : distribution, Session::current().nextRandom()};
  if (!job.benchmark && !job.estimates()) generate();
}

void ArrayData::generate() {
  bytes.resize(byteCount());
  visitElement(element, [&](auto value) {
    for (std::size_t i = 0, count = size(); i < count; ++i) {
      value = static_cast<decltype(value)>(recipe->at(i));
      std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
    }
  });
}

const std::byte* ArrayData::at(std::size_t index) const {
  if (!sampled.empty() || index >= bytes.size() / elementBytes) {
    throw std::logic_error("the lab's test reads an element of `" + name + "` that it does not have");
  }
  return &bytes[index * elementBytes];
}

int randomInt(int low, int high) {
  return static_cast<int>(Recipe{wholeNumbers(low, high), Session::current().nextRandom()}.at(0));
}

int arbitraryInt(int low, int high) {
  return static_cast<int>(Recipe{wholeNumbers(low, high), Session::current().nextArbitrary()}.at(0));
}

std::vector<int> sizes(std::vector<int> chosen) {
  chosen.push_back(arbitraryInt(1, std::max(1, std::ranges::max(chosen))));
  constexpr int mostElements = 300;
  return keepSmall(chosen, std::identity(), mostElements);
}

std::vector<Shape> shapes(std::vector<Shape> chosen) {
  const auto elementsOf = [](Shape shape) { return std::int64_t{shape.rows} * shape.columns; };
  Shape largest = std::ranges::max(chosen, {}, elementsOf);
  chosen.push_back({arbitraryInt(1, std::max(1, largest.rows)), arbitraryInt(1, std::max(1, largest.columns))});
  constexpr int mostElements = 1100;
  return keepSmall(chosen, elementsOf, mostElements);
}

}  // namespace gpulab::harness
