#include "inputs.h"

#include <random>

namespace gpulab::hardware {
namespace {

using sim::FloatFormat;
using std::uint64_t;

constexpr int warpLanes = 32;

uint64_t maskOf(int bits) { return ~uint64_t{0} >> (64 - bits); }

// The most important values come first, because an operation with several sources combines only the first few.
Column floatEdges(FloatFormat format) {
  uint64_t sign = format.signBit();
  uint64_t infinity = format.infinity();
  uint64_t normal = format.smallestNormal();
  uint64_t one = format.encode(1.0);
  uint64_t quietNan = infinity | normal / 2 | 5;
  uint64_t signallingNan = sign | infinity | normal / 4 | 2;
  Column edges = {0,
                  sign | one,
                  infinity,
                  quietNan,
                  1,
                  infinity - 1,
                  signallingNan,
                  sign,
                  one,
                  sign | infinity,
                  normal,
                  normal - 1,
                  one - 1,
                  one + 1,
                  sign | (infinity - 1),
                  sign | 3,
                  format.encode(0.5),
                  format.encode(3.0),
                  sign | normal,
                  normal + 1,
                  infinity | 1};
  // Ties, and the limits of every type that a number may be converted to.
  for (double value : {0.5,
                       1.5,
                       2.5,
                       127.5,
                       128.5,
                       255.5,
                       32767.5,
                       32768.5,
                       65504.0,
                       65519.0,
                       65520.0,
                       65535.5,
                       0x1p23,
                       0x1p31 - 0.5,
                       0x1p31,
                       0x1p32 - 0.5,
                       0x1p63,
                       0x1p64,
                       0x1p127,
                       0x1.ffffffp127,
                       0x1.002p0,
                       0x1.006p0,
                       0x1.01p0,
                       0x1.000001p0,
                       0x1p-14,
                       0x1p-24,
                       0x1p-25,
                       0x1.8p-24,
                       0x1.fffffffp-127,
                       0x1p-150,
                       M_PI,
                       88.5}) {
    edges.push_back(format.encode(value));
    edges.push_back(format.encode(-value));
  }
  return edges;
}

Column integerEdges(int bits) {
  uint64_t top = uint64_t{1} << (bits - 1);
  Column edges = {0,       maskOf(bits),    top, top - 1, 1, 0x807f01ff80017fffULL >> (64 - bits), 2, 7,
                  top + 1, maskOf(bits) - 1};
  for (int power : {23, 24, 7, 8, 15, 16, 11, 12, 25, 31, 32, 53, 54}) {
    for (int offset : {0, -1, 1, 3}) edges.push_back(((uint64_t{1} << power) + offset) & maskOf(bits));
    edges.push_back((~(uint64_t{1} << power)) & maskOf(bits));
  }
  return edges;
}

Column edgesOf(const std::string& type) {
  if (type == "pred") return {0, 1};
  if (type == "lane") return {0, 1, 31, 2, 7, 16};
  if (type == "count")
    return {0, 1, 31, 32, 0xffffffff, 64, 260, 8, 15, 16, 33, 63, 65, 255, 256, 0xfffffffd, 0x7fffffff, 0x80000000};
  auto format = floatFormatOf(type);
  if (!format) return integerEdges(registerBits(type));
  Column edges = floatEdges(*format);
  if (type.ends_with("x2")) {
    const Column halves = edges;
    for (std::size_t i = 0; i < edges.size(); i++) edges[i] |= halves[(i + 5) % halves.size()] << 16;
  }
  return edges;
}

enum class Spread { moderate, fewBits, anything, tiny };

// We use only the engine's raw output, because the C++ standard specifies the engines but not the distributions.
class Sampler {
 public:
  uint64_t below(uint64_t limit) { return engine_() % limit; }

  uint64_t edge(const std::string& type) {
    Column edges = edgesOf(type);
    return edges[below(edges.size())];
  }

  uint64_t value(const std::string& type, Spread spread) {
    if (type == "lane") return below(32);
    if (type == "count") return (below(80) - 10) & maskOf(32);
    auto format = floatFormatOf(type);
    if (!format) {
      uint64_t bits = engine_() & maskOf(registerBits(type));
      return spread == Spread::fewBits ? bits >> below(registerBits(type)) : bits;
    }
    uint64_t low = real(*format, spread);
    return type.ends_with("x2") ? real(*format, spread) << 16 | low : low;
  }

 private:
  uint64_t real(FloatFormat format, Spread spread) {
    uint64_t bits = engine_() & (2 * format.signBit() - 1);
    if (spread == Spread::anything) return bits;
    uint64_t exponent = spread == Spread::tiny ? below(3) : below(11) - 4 - format.minExponent();
    if (spread == Spread::fewBits) bits &= ~maskOf(format.fractionBits / 2);
    return (bits & ~format.infinity()) | exponent << format.fractionBits;
  }

  std::mt19937_64 engine_{1};
};

// One NaN spoils a whole row, so a warp has few edge values or none.
std::vector<Column> makeMatrixInputs(const Case& testCase, int density) {
  Sampler sampler;
  std::vector<Column> columns(testCase.sources.size());
  for (int warp = 0; warp < 8 * density; warp++) {
    for (std::size_t source = 0; source < columns.size(); source++) {
      const std::string& type = testCase.sources[source];
      bool isRight = static_cast<int>(source) >= testCase.braces[1] &&
                     static_cast<int>(source) < testCase.braces[1] + testCase.braces[2];
      auto spread = static_cast<Spread>(warp % 4);
      if (spread == Spread::tiny && isRight) spread = Spread::moderate;
      for (int lane = 0; lane < warpLanes; lane++) {
        bool isEdge = warp % 8 >= 4 && sampler.below(type == "s32" ? 2 : 16) == 0;
        columns[source].push_back(isEdge ? sampler.edge(type) : sampler.value(type, spread));
      }
    }
  }
  return columns;
}

}  // namespace

std::optional<FloatFormat> floatFormatOf(const std::string& type) {
  if (type.starts_with("f16")) return sim::halfFormat;
  if (type.starts_with("bf16")) return sim::bfloatFormat;
  if (type == "f32" || type == "tf32") return sim::floatFormat;
  if (type == "f64") return sim::doubleFormat;
  return std::nullopt;
}

std::vector<Column> makeInputs(const Case& testCase, int density) {
  if (!testCase.braces.empty()) return makeMatrixInputs(testCase, density);
  std::size_t arity = testCase.sources.size();
  constexpr std::size_t edgesByArity[] = {0, 128, 18, 7, 4};
  std::size_t sampleCount = static_cast<std::size_t>(arity == 1 ? 5 : 14) * warpLanes * density;

  std::vector<Column> edges;
  std::size_t combinations = 1;
  for (const std::string& type : testCase.sources) {
    edges.push_back(edgesOf(type));
    edges.back().resize(std::min(edges.back().size(), edgesByArity[arity]));
    combinations *= edges.back().size();
  }

  Sampler sampler;
  std::vector<Column> columns(arity);
  for (std::size_t sample = 0; sample < sampleCount; sample++) {
    std::size_t digits = sample;
    for (std::size_t source = 0; source < arity; source++) {
      const std::string& type = testCase.sources[source];
      if (sample < combinations) {
        columns[source].push_back(edges[source][digits % edges[source].size()]);
        digits /= edges[source].size();
      } else if (arity > 1 && sampler.below(6) == 0) {
        columns[source].push_back(sampler.edge(type));
      } else {
        columns[source].push_back(sampler.value(type, static_cast<Spread>(sample % 7 % 4)));
      }
    }
  }
  return columns;
}

}  // namespace gpulab::hardware
