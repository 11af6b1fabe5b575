#include <harness/test.h>

#include <algorithm>

#include "lab.h"

static Array<char> asString(const std::string& text) {
  return onHost(inputVector(std::vector<char>(text.c_str(), text.c_str() + text.size() + 1)));
}

template <typename Reference>
static void checkFormula(const std::string& text, const Array<float>& input, Reference reference) {
  auto formula = asString(text);
  auto x = input;
  int n = static_cast<int>(x.size());
  auto y = outputVector<float>(n);
  auto run = CALL(tabulate, formula, x, y, n);
  if (!run.value) FAIL_BECAUSE("tabulate returned false, but this formula is right: {:.80}", text);
  checkEqual(y, [&](int i) { return reference(x[i]); });
  if (!run.simulated) return;
  auto fromModules = std::ranges::count_if(run.launches, [](const auto& launch) { return launch.fromModule; });
  CHECK_LIMIT("compiled-at-run-time", atLeast(fromModules, 1),
              "no kernel was compiled at run time; compile the formula, and load a module");
}

TEST_CASE("tabulates a * x + b") {
  int a = randomInt(2, 99), b = randomInt(1, 99);
  checkFormula(fmt::format("{} * x + {}", a, b), randomVector<float>(20'011, wholeNumbers(-1000, 1000)),
               [&](double x) { return a * x + b; });
}

TEST_CASE("tabulates a formula that calls math functions") {
  int a = randomInt(2, 99);
  checkFormula(fmt::format("x > 0 ? sqrtf(x + {0}) : fmaxf(expf(x), 1.0f / {0})", a),
               randomVector<float>(arbitraryInt(257, 511), between(-4, 4)), [&](double x) {
                 return afterRounding<float>(x > 0 ? std::sqrt(x + a) : std::max(std::exp(x), 1.0 / a), 4);
               });
}

TEST_CASE("tabulates a formula of thousands of characters, for one x") {
  std::vector<int> divisors(200);
  std::string text = "0";
  for (int& divisor : divisors) text += fmt::format(" + static_cast<int>(x) % {}", divisor = randomInt(2, 999));
  checkFormula(text, randomVector<float>(1, wholeNumbers(1000, 1'000'000)), [&](double x) {
    int sum = 0;
    for (int divisor : divisors) sum += static_cast<int>(x) % divisor;
    return sum;
  });
}

TEST_CASE("reports a formula that does not compile") {
  std::string unknown = fmt::format("unknown{}", randomInt(1000, 9999));
  auto formula = asString("x + " + unknown);
  int n = 33;
  auto x = randomVector<float>(n);
  auto y = outputVector<float>(n);
  auto run = CALL(tabulate, formula, x, y, n);
  if (run.value) FAIL_BECAUSE("tabulate returned true, but x + {} cannot compile", unknown);
  if (run.printed.find(unknown) == std::string::npos || run.printed.find("error") == std::string::npos) {
    FAIL_BECAUSE("print the compiler's log on standard output, so that the user learns what is wrong with {}", unknown);
  }
}
