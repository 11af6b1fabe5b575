// D = A * B + C on tiles that are spread over a warp: mma.sync on 32 lanes, where B and D have 8 columns, and MFMA
// on 64.
#include <algorithm>
#include <array>
#include <tuple>

#include "arithmetic/decoders.h"
#include "arithmetic/narrow_format.h"

namespace gpulab::sim {
namespace {

using std::uint32_t;
using std::uint8_t;

constexpr int columns = 8;
constexpr int maxRows = 16;
constexpr int maxDepth = 32;

struct Product {
  Scalar left;
  Scalar right;
  Scalar sum;
  uint8_t rowGroups : 2;    // The number of groups of 8 rows.
  uint8_t depthGroups : 5;  // Groups along k. A group is one register from each of the 4 lanes of a quad.
  uint8_t saturates : 1;

  int rows() const { return 8 * rowGroups; }
  int leftRegisters() const { return rowGroups * depthGroups; }
  int sumRegisters() const { return sum == Scalar::f16 ? rowGroups : 2 * rowGroups; }
};

int elementsPerRegister(Scalar type) { return std::max(32 / bitsOf(type), 1); }

// Every element type fits a double exactly.
double readElement(Scalar type, void* operand, int lane, int index) {
  if (type == Scalar::f64) return lanesOf<double>(operand)[lane];
  uint32_t word = lanesOf<uint32_t>(operand)[lane];
  switch (type) {
    case Scalar::s8: return static_cast<std::int8_t>(word >> (8 * index));
    case Scalar::u8: return static_cast<uint8_t>(word >> (8 * index));
    case Scalar::s32: return static_cast<std::int32_t>(word);
    case Scalar::tf32: return tensorFloatFormat.decode(word >> 13);
    default: return formatOf(type).decode(word >> (16 * index));
  }
}

// Zero takes no part in choosing the exponent that the terms are aligned to.
constexpr int exponentOfZero = -1000;

int alignmentExponent(double value, Scalar type) {
  if (value == 0) return exponentOfZero;
  return std::max(static_cast<int>(std::bit_cast<std::uint64_t>(value) >> 52 & 0x7ff) - 1023,
                  formatOf(type).minExponent());
}

// A row of A or a column of B.
struct Line {
  std::array<double, maxDepth> values;
  std::array<int, maxDepth> exponents;

  void set(int depth, Scalar type, double value) {
    values[depth] = value;
    exponents[depth] = alignmentExponent(value, type);
  }
};

// Each register holds parts of 8 lines. Four consecutive lanes (a quad) hold consecutive elements of one line.
void gatherLines(Scalar type, void* const* registers, int lineGroups, int depthGroups, Line* lines) {
  int packing = elementsPerRegister(type);
  for (int index = 0; index < lineGroups * depthGroups; index++) {
    for (int lane = 0; lane < laneGroup; lane++) {
      Line& line = lines[index % lineGroups * 8 + lane / 4];
      for (int element = 0; element < packing; element++) {
        int depth = (index / lineGroups * 4 + lane % 4) * packing + element;
        line.set(depth, type, readElement(type, registers[index], lane, element));
      }
    }
  }
}

// As Hopper's tensor cores do it: the exact products and the addend are aligned to the largest exponent among them,
// cut off 25 bits below it, and added without further error.
double alignedSum(const Line& row, const Line& column, int depth, double addend, Scalar sumType) {
  int largest = alignmentExponent(addend, sumType);
  for (int k = 0; k < depth; k++) largest = std::max(largest, row.exponents[k] + column.exponents[k]);
  largest = std::clamp(largest, -300, 300);
  double scale = powerOfTwo(25 - largest);
  double unaligned = addend;
  for (int k = 0; k < depth; k++) unaligned += row.values[k] * column.values[k];
  if (!std::isfinite(unaligned)) return unaligned;

  std::int64_t total = static_cast<std::int32_t>(addend * scale);
  for (int k = 0; k < depth; k++) total += static_cast<std::int32_t>(row.values[k] * column.values[k] * scale);
  return static_cast<double>(total) * powerOfTwo(largest - 25);
}

// The bits of one element of D.
std::uint64_t multiplyLines(Product product, const Line& row, const Line& column, int depth, double addend) {
  if (product.sum == Scalar::f64) {
    for (int k = 0; k < depth; k++) {
      addend = canonical(std::fma(row.values[k], column.values[k], addend), column.values[k], addend, row.values[k]);
    }
    return std::bit_cast<std::uint64_t>(addend);
  }
  if (product.sum == Scalar::s32) {
    for (int k = 0; k < depth; k++) addend += row.values[k] * column.values[k];
    return static_cast<std::int64_t>(product.saturates != 0 ? std::clamp<double>(addend, INT32_MIN, INT32_MAX)
                                                            : addend);
  }
  double sum = alignedSum(row, column, depth, addend, product.sum);
  if (product.sum == Scalar::f16) return halfFormat.encode(sum);
  return floatFormat.encode(sum, std::abs(sum) < 0x1p128 ? Rounding::towardZero : Rounding::nearestEven);
}

void multiplyTiles(void* const* operands, uint32_t variant) {
  auto product = std::bit_cast<Product>(variant);
  void* const* left = operands + product.sumRegisters();
  void* const* right = left + product.leftRegisters();
  void* const* addends = right + product.depthGroups;
  std::array<Line, maxRows> rowsOfA;
  std::array<Line, columns> columnsOfB;
  gatherLines(product.left, left, product.rowGroups, product.depthGroups, rowsOfA.data());
  gatherLines(product.right, right, 1, product.depthGroups, columnsOfB.data());

  int depth = 4 * product.depthGroups * elementsPerRegister(product.left);
  int packing = elementsPerRegister(product.sum);
  for (int row = 0; row < product.rows(); row++) {
    for (int column = 0; column < columns; column++) {
      int lane = row % 8 * 4 + column / 2;
      int element = row / 8 * 2 + column % 2;
      double addend = readElement(product.sum, addends[element / packing], lane, element % packing);
      std::uint64_t bits = multiplyLines(product, rowsOfA[row], columnsOfB[column], depth, addend);
      if (product.sum == Scalar::f64) {
        lanesOf<std::uint64_t>(operands[element])[lane] = bits;
      } else {
        uint32_t& word = lanesOf<uint32_t>(operands[element / packing])[lane];
        word = static_cast<uint32_t>(element % packing == 0 ? bits : bits << 16 | word);
      }
    }
  }
}

// The same as multiplyTiles() for the commonest case, in loops that vectorise: m16n8k16 with sums in float.
template <class Format, Scalar Input>
void multiplyNarrowTiles(void* const* operands, uint32_t variant) {
  constexpr int sums = 4, mostDepth = 16;
  const auto product = std::bit_cast<Product>(variant);
  struct Factors {
    alignas(32) std::array<float, laneGroup> values;
    alignas(32) std::array<std::int32_t, laneGroup> exponents;
  };
  uint32_t isRare = 0;
  const auto exponentOf = [&](float value, Scalar type) {
    const auto field = static_cast<std::int32_t>(std::bit_cast<uint32_t>(value) >> 23 & 0xff);
    // Beyond this range, a product or a scale might not fit a float.
    isRare |= (value != 0) & (static_cast<uint32_t>(field - (127 - 45)) > 90);
    return static_cast<std::int32_t>(
        choose(value == 0, exponentOfZero, std::max(field - 127, formatOf(type).minExponent())));
  };
  const auto widen = [&](void* operand, int shift) {
    Factors factors;
    for (int lane = 0; lane < laneGroup; lane++) {
      factors.values[lane] = Format::widen(lanesOf<uint32_t>(operand)[lane] >> shift);
      factors.exponents[lane] = exponentOf(factors.values[lane], Input);
    }
    return factors;
  };

  // By k, and then by row or column.
  alignas(32) float left[mostDepth][maxRows], right[mostDepth][columns], total[maxRows][columns];
  alignas(32) std::int32_t leftExponents[mostDepth][maxRows], rightExponents[mostDepth][columns];
  for (int group = 0; group < product.depthGroups; group++) {
    for (int half = 0; half < 2; half++) {
      const Factors upper = widen(operands[sums + 2 * group], 16 * half),
                    lower = widen(operands[sums + 2 * group + 1], 16 * half);
      const Factors column = widen(operands[sums + product.leftRegisters() + group], 16 * half);
      for (int lane = 0; lane < laneGroup; lane++) {
        const int k = 8 * group + lane % 4 * 2 + half, line = lane / 4;
        std::tie(left[k][line], leftExponents[k][line]) = std::pair(upper.values[lane], upper.exponents[lane]);
        std::tie(left[k][line + 8], leftExponents[k][line + 8]) = std::pair(lower.values[lane], lower.exponents[lane]);
        std::tie(right[k][line], rightExponents[k][line]) = std::pair(column.values[lane], column.exponents[lane]);
      }
    }
  }
  const auto placeOf = [&](int element, int lane) -> float& {
    return total[element / 2 * 8 + lane / 4][lane % 4 * 2 + element % 2];
  };
  for (int element = 0; element < sums; element++) {
    const float* addends = lanesOf<float>(operands[sums + product.leftRegisters() + product.depthGroups + element]);
    for (int lane = 0; lane < laneGroup; lane++) placeOf(element, lane) = addends[lane];
  }
  alignas(32) std::int32_t largest[maxRows][columns];
  for (int row = 0; row < maxRows; row++) {
    for (int column = 0; column < columns; column++)
      largest[row][column] = std::max(exponentOf(total[row][column], Scalar::f32), -100);
  }
  const volatile LaneFunction exactPath = multiplyTiles;
  if (isRare != 0) return exactPath(operands, variant);

  for (int row = 0; row < maxRows; row++) {
#pragma GCC unroll 1
    for (int column = 0; column < columns; column++) {
      std::int32_t exponent = largest[row][column], first = 0, second = 0;
#pragma GCC unroll 16
      for (int k = 0; k < mostDepth; k++)
        exponent = std::max(exponent, leftExponents[k][row] + rightExponents[k][column]);
      const auto scale = std::bit_cast<float>((127 + 25 - exponent) << 23);
      // The sum of all the terms might overflow an int.
#pragma GCC unroll 16
      for (int k = 0; k < mostDepth; k++)
        (k < mostDepth / 2 ? first : second) += static_cast<std::int32_t>(left[k][row] * right[k][column] * scale);
      first += static_cast<std::int32_t>(total[row][column] * scale);
      total[row][column] = static_cast<float>(truncatedToFloat(static_cast<double>(first) + second)) / scale;
    }
  }
  for (int element = 0; element < sums; element++) {
    for (int lane = 0; lane < laneGroup; lane++) lanesOf<float>(operands[element])[lane] = placeOf(element, lane);
  }
}

LaneFunction multiplierFor(Product product) {
  if (product.sum != Scalar::f32 || product.depthGroups != 2) return multiplyTiles;
  if (product.left == Scalar::f16) return fastest<multiplyNarrowTiles<Half, Scalar::f16>>();
  return product.left == Scalar::bf16 ? fastest<multiplyNarrowTiles<Bfloat, Scalar::bf16>>() : multiplyTiles;
}

// AMD's 16 x 16 x 16 MFMA. Lane l holds four elements each of row l % 16 of A, and of column l % 16 of B and of D. The
// four elements start at index l / 16 * 4.
void multiplyWaveTiles(void* const* operands, uint32_t variant) {
  constexpr int size = 16, perLane = 4, lanes = 2 * laneGroup;
  const auto product = std::bit_cast<Product>(variant);
  const int packing = elementsPerRegister(product.left);
  const int words = perLane / packing;
  std::array<std::array<Line, size>, 2> factors;
  for (int factor = 0; factor < 2; factor++) {
    void* const* registers = operands + perLane + factor * words;
    for (int lane = 0; lane < lanes; lane++) {
      for (int element = 0; element < perLane; element++) {
        factors[factor][lane % size].set(
            lane / size * perLane + element, product.left,
            readElement(product.left, registers[element / packing], lane, element % packing));
      }
    }
  }
  for (int element = 0; element < perLane; element++) {
    for (int lane = 0; lane < lanes; lane++) {
      double addend = readElement(product.sum, operands[perLane + 2 * words + element], lane, 0);
      lanesOf<uint32_t>(operands[element])[lane] =
          multiplyLines(product, factors[0][lane / size * perLane + element], factors[1][lane % size], size, addend);
    }
  }
}

MaybeOperation decodeWaveMatrix(Scalar sum, Scalar input) {
  if ((sum != Scalar::f32 || input != Scalar::f16) && (sum != Scalar::s32 || input != Scalar::s8)) return std::nullopt;
  Operation operation{.run = multiplyWaveTiles,
                      .variant = std::bit_cast<uint32_t>(Product{input, input, sum, 0, 0, 0}),
                      .results = std::vector(4, valueTypeFor(sum)),
                      .sources = std::vector(8 / elementsPerRegister(input), ValueType::bits32),
                      .unit = Unit::tensor,
                      .flopsPerLane = 2 * 16 * 16 * 16 / (2 * laneGroup),
                      .acrossLanes = true,
                      .acrossGroups = true};
  for (ValueType addend : operation.results) operation.sources.push_back(addend);
  return operation;
}

// What ldmatrix does after its loads. Lanes 8q to 8q + 7 have the rows of an 8 x 8 matrix, which goes to result q.
void distributeRows(void* const* operands, uint32_t transposes) {
  for (int matrix = 0; matrix < 4; matrix++) {
    const auto element = [&](int row, int column) {
      if (transposes != 0) std::swap(row, column);
      return lanesOf<uint32_t>(operands[4 + column / 2])[8 * matrix + row] >> (column % 2 * 16) & 0xffff;
    };
    for (int lane = 0; lane < laneGroup; lane++) {
      lanesOf<uint32_t>(operands[matrix])[lane] = element(lane / 4, lane % 4 * 2) | element(lane / 4, lane % 4 * 2 + 1)
                                                                                        << 16;
    }
  }
}

struct Shape {
  std::string_view name;
  int rows;
  int depth;
  Scalar input;
};

constexpr Shape shapes[] = {{"m16n8k8", 16, 8, Scalar::f16},  {"m16n8k16", 16, 16, Scalar::f16},
                            {"m16n8k8", 16, 8, Scalar::bf16}, {"m16n8k16", 16, 16, Scalar::bf16},
                            {"m16n8k4", 16, 4, Scalar::tf32}, {"m16n8k8", 16, 8, Scalar::tf32},
                            {"m8n8k16", 8, 16, Scalar::s8},   {"m16n8k16", 16, 16, Scalar::s8},
                            {"m16n8k32", 16, 32, Scalar::s8}, {"m8n8k4", 8, 4, Scalar::f64}};

Scalar withoutSignedness(Scalar type) { return type == Scalar::u8 ? Scalar::s8 : type; }

bool canAccumulate(Scalar sum, Scalar input) {
  if (input == Scalar::s8) return sum == Scalar::s32;
  if (input == Scalar::f64) return sum == Scalar::f64;
  return sum == Scalar::f32 || (sum == Scalar::f16 && input == Scalar::f16);
}

}  // namespace

MaybeOperation decodeMatrix(OpcodeText& opcode) {
  if (opcode.is("gpulab", 2) && opcode.take("mfma")) return decodeWaveMatrix(opcode.types[0], opcode.types[1]);
  if (opcode.is("gpulab") && opcode.take("deal")) {
    const std::vector words(4, ValueType::bits32);
    return Operation{.run = distributeRows,
                     .variant = opcode.take("trans"),
                     .results = words,
                     .sources = words,
                     .acrossLanes = true};
  }
  if (!opcode.is("mma", 4) || !opcode.take("sync") || !opcode.take("aligned")) return std::nullopt;
  if (!opcode.take("row") || !opcode.take("col")) return std::nullopt;
  Scalar sum = opcode.types[0];
  Scalar input = withoutSignedness(opcode.types[1]);
  if (opcode.types[3] != sum || withoutSignedness(opcode.types[2]) != input || !canAccumulate(sum, input))
    return std::nullopt;

  for (const Shape& shape : shapes) {
    if (shape.input != input || !opcode.take(shape.name)) continue;
    Product product{opcode.types[1],
                    opcode.types[2],
                    sum,
                    static_cast<uint8_t>(shape.rows / 8),
                    static_cast<uint8_t>(shape.depth / 4 / elementsPerRegister(input)),
                    sum == Scalar::s32 && opcode.take("satfinite")};
    Operation operation{.run = multiplierFor(product),
                        .variant = std::bit_cast<uint32_t>(product),
                        .results = std::vector(product.sumRegisters(), valueTypeFor(sum)),
                        .sources = std::vector(product.leftRegisters() + product.depthGroups, valueTypeFor(input)),
                        .unit = Unit::tensor,
                        .flopsPerLane = 2 * shape.rows * columns * shape.depth / laneGroup,
                        .acrossLanes = true};
    for (ValueType addend : operation.results) operation.sources.push_back(addend);
    return operation;
  }
  return std::nullopt;
}

}  // namespace gpulab::sim
