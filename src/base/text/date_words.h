// The words in dates, in about a hundred languages.
#pragma once

#include <optional>
#include <string_view>

namespace gpulab {

// From 1 to 12, for a name in full or abbreviated. Where languages disagree on a name, the weekday's name decides.
std::optional<int> monthNamedIn(std::string_view text);

enum class HalfOfDay { morning, afternoon };

// For "AM", "p.m.", "下午" and the like.
std::optional<HalfOfDay> halfOfDayNamed(std::string_view text);

}  // namespace gpulab
