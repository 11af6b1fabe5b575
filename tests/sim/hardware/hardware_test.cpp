// The simulator's arithmetic against what a GPU computed. GPULAB_HARDWARE_RESULTS names another recording to use.
#include <doctest/doctest.h>

#include <cstdlib>
#include <cstring>
#include <sstream>

#include "arithmetic/operation.h"
#include "recording.h"
#include "texture_cases.h"

namespace gpulab::hardware {
namespace {

using sim::laneGroup;
using std::uint64_t;

const Recording& recording() {
  const char* chosen = std::getenv("GPULAB_HARDWARE_RESULTS");
  static const Recording loaded = readRecording(chosen != nullptr ? chosen : HARDWARE_RESULTS);
  return loaded;
}

// Gives the results one after the other, as the recording has them.
Column simulate(const Case& testCase, const sim::Operation& operation, std::vector<Column> inputs) {
  std::size_t samples = inputs[0].size();
  if (testCase.immediate >= 0) inputs.emplace_back(samples, testCase.immediate);
  std::size_t resultCount = testCase.results.size();
  REQUIRE(operation.results.size() == resultCount);
  REQUIRE(operation.sources.size() == inputs.size());

  struct alignas(32) Register {
    char bytes[laneGroup * 8];
  };
  std::vector<Register> registers(resultCount + inputs.size());
  std::vector<void*> operands(registers.size());
  for (std::size_t i = 0; i < registers.size(); i++) operands[i] = &registers[i];

  Column results(resultCount * samples);
  for (std::size_t first = 0; first < samples; first += laneGroup) {
    for (std::size_t source = 0; source < inputs.size(); source++) {
      int bytes = sim::laneBytes(operation.sources[source]);
      // An operation must ignore the bits above its type.
      uint64_t garbage =
          source < testCase.sources.size() && registerBits(testCase.sources[source]) == 16 ? 0xa5c30000 : 0;
      for (int lane = 0; lane < laneGroup; lane++) {
        uint64_t value = inputs[source][first + lane] | garbage;
        std::memcpy(registers[resultCount + source].bytes + lane * bytes, &value, bytes);
      }
    }
    operation.run(operands.data(), operation.variant);
    for (std::size_t result = 0; result < resultCount; result++) {
      int bytes = sim::laneBytes(operation.results[result]);
      int usedBytes = registerBits(testCase.results[result]) == 16 ? 2 : bytes;
      for (int lane = 0; lane < laneGroup; lane++) {
        std::memcpy(&results[result * samples + first + lane], registers[result].bytes + lane * bytes, usedBytes);
      }
    }
  }
  return results;
}

bool isClose(sim::FloatFormat format, uint64_t gotBits, uint64_t wantedBits, Tolerance tolerance) {
  double got = format.decode(gotBits);
  double wanted = format.decode(wantedBits);
  if (std::isnan(got) || std::isnan(wanted)) return std::isnan(got) && std::isnan(wanted);
  if (std::abs(got - wanted) <= tolerance.absolute && tolerance.absolute > 0) return true;
  // Floats of the same sign are ordered like their bit patterns.
  uint64_t gotMagnitude = gotBits & (format.signBit() - 1);
  uint64_t wantedMagnitude = wantedBits & (format.signBit() - 1);
  uint64_t ulps = std::max(gotMagnitude, wantedMagnitude) - std::min(gotMagnitude, wantedMagnitude);
  return std::signbit(got) == std::signbit(wanted) && static_cast<double>(ulps) <= tolerance.ulps;
}

bool matches(const Case& testCase, uint64_t lastInput, uint64_t got, uint64_t wanted) {
  const Tolerance& tolerance = testCase.tolerance;
  auto format = floatFormatOf(testCase.results[0]);
  if (tolerance.exact() || !format) return got == wanted;
  if (tolerance.covers != nullptr) {
    double input = format->decode(lastInput);
    if (std::isfinite(input) && !tolerance.covers(input)) return true;
  }
  if (testCase.results[0].ends_with("x2") && !isClose(*format, got >> 16, wanted >> 16, tolerance)) return false;
  return isClose(*format, got, wanted, tolerance);
}

// Collects the first few wrong samples of a case, so that it fails once.
class Mismatches {
 public:
  std::ostream& add() {
    if (++count_ > 6) text_.setstate(std::ios::failbit);
    return text_ << std::hex << "\n  ";
  }

  void check(const std::string& key) const {
    CHECK_MESSAGE(count_ == 0, key, " differs from ", recording().card, text_.str());
  }

 private:
  int count_ = 0;
  std::ostringstream text_;
};

const Column& recorded(const std::string& key) {
  auto found = recording().results.find(key);
  REQUIRE_MESSAGE(found != recording().results.end(), key, " is not in the recording: run record_hardware on a GPU");
  return found->second;
}

void compare(const Case& testCase) {
  auto operation =
      testCase.isFunction() ? sim::findLibraryFunction(testCase.name) : sim::findInstruction(testCase.name);
  CHECK_MESSAGE(operation.has_value(), testCase.name, " is not supported");
  if (!operation) return;
  std::vector<Column> inputs = makeInputs(testCase, recording().density);
  Column got = simulate(testCase, *operation, inputs);
  const Column& wanted = recorded(testCase.key());
  REQUIRE(got.size() == wanted.size());

  Mismatches mismatches;
  for (std::size_t i = 0; i < got.size(); i++) {
    std::size_t sample = i % inputs[0].size();
    if (matches(testCase, inputs.back()[sample], got[i], wanted[i])) continue;
    std::ostream& line = mismatches.add();
    for (const Column& column : inputs) line << column[sample] << ' ';
    line << "gave " << got[i] << ", not " << wanted[i];
  }
  mismatches.check(testCase.key());
}

void compare(const TextureCase& test) {
  const sim::Texture& texture = test.texture;
  const Column& wanted = recorded(test.name);
  REQUIRE(wanted.size() == test.positions.size() * texture.channelCount);
  // The one format whose filtering the simulator does not reproduce to the last bit.
  bool blendsSignedBytes =
      texture.linearFilter && texture.channel == sim::Texture::Channel::signedInteger && texture.channelBytes == 1;
  Mismatches mismatches;
  for (std::size_t sample = 0; sample < test.positions.size(); sample++) {
    auto [x, y, z] = test.positions[sample];
    sim::Texel got = test.dimensions == 0 ? sim::fetchTexel(texture, test.texels.data(), static_cast<int>(x))
                                          : sim::sampleTexture(texture, test.texels.data(), test.dimensions, {x, y, z},
                                                               test.layered ? static_cast<int>(z) : 0);
    for (int channel = 0; channel < texture.channelCount; channel++) {
      uint64_t expected = wanted[sample * texture.channelCount + channel];
      if (got[channel] == expected) continue;
      if (blendsSignedBytes &&
          std::abs(sim::floatFormat.decode(got[channel]) - sim::floatFormat.decode(expected)) < 2.5 / INT16_MAX)
        continue;
      mismatches.add() << x << ' ' << y << ' ' << z << " gave " << sim::floatFormat.decode(got[channel]) << " ("
                       << got[channel] << "), not " << sim::floatFormat.decode(expected) << " (" << expected << ')';
    }
  }
  mismatches.check(test.name);
}

TEST_CASE("instructions give what the hardware gives") {
  for (const Case& testCase : instructionCases()) compare(testCase);
}

TEST_CASE("library functions give what the hardware gives") {
  for (const Case& testCase : libraryCases()) compare(testCase);
}

TEST_CASE("textures give what the hardware gives") {
  for (const TextureCase& test : textureCases(recording().density)) compare(test);
}

}  // namespace
}  // namespace gpulab::hardware
