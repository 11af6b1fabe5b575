// Pure operations on registers: every instruction and library function that touches no memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace gpulab::sim {

// Operations work on this many lanes at once. A warp of 64 lanes takes two calls.
constexpr int laneGroup = 32;

// How an operand's lanes are stored, and how a literal is converted for it. A type of up to 32 bits uses one uint32_t
// for each lane. An operation ignores the bits above its type when it reads, and sign- or zero-extends to 32 bits when
// it writes. A predicate is 0 or 1.
enum class ValueType : std::uint8_t { bits32, bits64, float32, float64 };

constexpr int laneBytes(ValueType type) { return type == ValueType::bits32 || type == ValueType::float32 ? 4 : 8; }

// The hardware unit that the profile charges an operation's FLOPs to.
enum class Unit : std::uint8_t { none, fp16, fp32, fp64, sfu, tensor };

// `operands` points to the results and then the sources, in PTX's order. Each is laneGroup lanes long and aligned to 32
// bytes, and no result overlaps a source. Inactive lanes hold garbage, so the function must not trap on any input.
using LaneFunction = void (*)(void* const* operands, std::uint32_t variant);

struct Operation {
  LaneFunction run = nullptr;
  std::uint32_t variant = 0;  // Passed to `run`. It encodes the rare modifiers, which have no function of their own.
  std::vector<ValueType> results;
  std::vector<ValueType> sources;
  Unit unit = Unit::none;
  int flopsPerLane = 0;
  std::string_view
      instruction{};          // For a library function that is one instruction: its opcode, with `?` for its rounding.
  bool acrossLanes = false;   // A matrix instruction: all lanes of the group must run it together.
  bool acrossGroups = false;  // An AMD matrix instruction, which takes all 64 lanes in one call.
};

// For an opcode with its modifiers, such as "add.rn.ftz.f32". Operands in braces count one by one.
std::optional<Operation> findInstruction(std::string_view opcode);

// For a function of libdevice, such as "__nv_sinf".
std::optional<Operation> findLibraryFunction(std::string_view name);

}  // namespace gpulab::sim
