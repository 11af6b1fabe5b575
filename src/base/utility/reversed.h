// std::views::reverse, which clang 14 cannot compile with GCC's library.
#pragma once

#include <iterator>

namespace gpulab {

// The range must outlive the loop, unless it is a span.
template <class Range>
auto reversed(Range&& range) {
  struct Reversed {
    decltype(std::rbegin(range)) first;
    decltype(std::rend(range)) last;

    [[nodiscard]] auto begin() const { return first; }
    [[nodiscard]] auto end() const { return last; }
  };
  return Reversed{std::rbegin(range), std::rend(range)};
}

}  // namespace gpulab
