// The words in dates, in about a hundred languages.
#pragma once

#include <optional>
#include <string_view>

namespace gpulab {

// Returns 1 to 12 for a full or abbreviated month name. If it means different months in different languages, a weekday
// in the text decides the language.
std::optional<int> monthNamedIn(std::string_view text);

enum class HalfOfDay { morning, afternoon };

// For "AM", "p.m.", "下午" and the like.
std::optional<HalfOfDay> halfOfDayNamed(std::string_view text);

}  // namespace gpulab
