#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace gpulab::report {

// The one thing that most limits the speed of a launch.
enum class Limiter : std::uint8_t {
#define LIMITER(enumerator, name, words) enumerator,
#include "schema/limiters.inc"
#undef LIMITER
};

constexpr int limiterCount = static_cast<int>(Limiter::barriers) + 1;

std::string_view nameOf(Limiter limiter);
std::optional<Limiter> limiterNamed(std::string_view name);
// What it is called in a sentence, for translated().
const char* wordsFor(Limiter limiter);

}  // namespace gpulab::report
