#include <harness/test.h>

#include "lab.h"

// FP16 rounds a temperature by up to 0.125, and BF16 by 1. BF16 rounds a pressure by up to 0.39%, and FP16 cannot hold
// it. A sum of 1000 terms in FP32 adds at most 0.008 kelvin, or 0.006%.
constexpr double temperatureError = 0.15, pressureError = 0.005;

// Each sensor has a level of its own, and the levels cover every power of ten.
static Array<float> randomPressures(int rounds, int sensors) {
  auto exponents = randomVector<double>(sensors, between(-9, 6.5));
  auto factors = randomMatrix<double>(rounds, sensors, between(1, 3));
  std::vector<float> pressures(factors.size());
  for (size_t i = 0; i < pressures.size(); ++i) pressures[i] = factors[i] * std::pow(10, exponents[i % sensors]);
  return inputVector(pressures);
}

static void checkMeans(int rounds, int sensors) {
  int n = rounds * sensors;
  auto temperatures = randomVector<float>(n, between(200, 500));
  auto pressures = randomPressures(rounds, sensors);
  auto readings = outputVector<std::uint32_t>(n);
  CALL(pack, temperatures, pressures, readings, n);

  // Handed back in reverse, so that nothing but a reading's own four bytes can tell what it holds.
  std::vector<std::uint32_t> reversed(n);
  for (int i = 0; i < n; ++i) reversed[i] = readings[n - 1 - i];
  readings = inputVector(reversed);
  auto meanTemperatures = outputVector<float>(sensors);
  auto meanPressures = outputVector<float>(sensors);
  CALL(average, readings, meanTemperatures, meanPressures, rounds, sensors);

  auto mean = [&](const Array<float>& values, int sensor) {
    double sum = 0;
    for (int round = 0; round < rounds; ++round) sum += values[n - 1 - (round * sensors + sensor)];
    return sum / rounds;
  };
  checkEqual(meanTemperatures, [&](int sensor) { return Expected(mean(temperatures, sensor), temperatureError); });
  checkEqual(meanPressures,
             [&](int sensor) { return Expected(mean(pressures, sensor), pressureError * mean(pressures, sensor)); });
}

static void checkRates(int n) {
  std::vector<double> clock = {1.8e9 + randomInt(0, 1'000'000)};
  for (int i = 0; i < n; ++i) clock.push_back(clock.back() + randomInt(1001, 999'999) * 1e-6);
  auto times = inputVector(clock);
  auto volumes = randomVector<float>(n, between(1, 10));
  auto rates = outputVector<float>(n);
  CALL(pumpingRates, times, volumes, rates, n);
  checkEqual(rates, [&](int i) {
    double rate = volumes[i] / (times[i + 1] - times[i]);
    return Expected(rate, 1e-6 * rate);
  });
}

TEST_CASE("gives back single readings") {
  for (int sensors : sizes({256, 1, 31, 33, 63, 65, 257, 10'007})) checkMeans(1, sensors);
}

TEST_CASE("averages many rounds") {
  for (auto [rounds, sensors] : shapes({{2, 300}, {31, 257}, {1000, 33}})) checkMeans(rounds, sensors);
}

TEST_CASE("finds rates between times that are close together") {
  for (int n : sizes({256, 1, 33, 63, 257, 10'007})) checkRates(n);
}
