#include "harness/test/array.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <stdexcept>

#include "harness/judge/session.h"

namespace gpulab::harness {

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
  recipe = Recipe{distribution, Session::current().nextRandom()};
  const Job& job = Session::current().job();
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
  return chosen;
}

std::vector<Shape> shapes(std::vector<Shape> chosen) {
  Shape largest = std::ranges::max(chosen, {}, [](Shape shape) { return std::int64_t{shape.rows} * shape.columns; });
  chosen.push_back({arbitraryInt(1, std::max(1, largest.rows)), arbitraryInt(1, std::max(1, largest.columns))});
  return chosen;
}

}  // namespace gpulab::harness
