#include "schema/limiter.h"

#include "base/language/language.h"

namespace gpulab::report {
namespace {

struct LimiterWords {
  std::string_view name;
  const char* words;
};

constexpr LimiterWords limiterWords[] = {
#define LIMITER(enumerator, name, words) {name, words},
#include "schema/limiters.inc"
#undef LIMITER
};
static_assert(std::size(limiterWords) == limiterCount);

}  // namespace

std::string_view nameOf(Limiter limiter) { return limiterWords[static_cast<int>(limiter)].name; }

std::optional<Limiter> limiterNamed(std::string_view name) {
  for (int at = 0; at < limiterCount; ++at) {
    if (limiterWords[at].name == name) return static_cast<Limiter>(at);
  }
  return std::nullopt;
}

const char* wordsFor(Limiter limiter) { return limiterWords[static_cast<int>(limiter)].words; }

}  // namespace gpulab::report
