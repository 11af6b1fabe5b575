// A decoded function: what the interpreter runs.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "arithmetic/operation.h"
#include "ptx/code/schedule.h"
#include "ptx/parse/data_type.h"
#include "ptx/parse/syntax.h"

namespace gpulab::sim {

constexpr int maxLanes = 64;
constexpr std::size_t maxOperands = 32;

// The comments list the sources, which follow the results in Instruction::operands.
enum class Opcode : std::uint8_t {
  compute,         // As the operation defines.
  copy,            // value
  special,         // none; mode is a SpecialRegister
  localAddress,    // none; of `object`
  loadParameter,   // none; at `offset` in the kernel's arguments
  loadFrame,       // none; at `offset` in `object`
  storeFrame,      // value
  clearLocal,      // none; `object` counts as never written again
  load,            // address
  store,           // address, values
  atomic,          // address, value, and for a compare-and-swap the new value; mode is an AtomicKind
  requireUniform,  // address; it must be the same in 32 lanes
  fence,           // none; mode is a FenceScope
  commitCopies,    // none
  waitForCopies,   // none; `offset` is the number of groups that may stay pending
  texture,         // handle, layer, coordinates; mode is the number of dimensions, or 0 for a fetch
  jump,            // none
  branch,          // predicate
  call,            // for an indirect call, the function's address
  returnToCaller,  // none
  exit,            // none
  barrier,         // for a reduction, the predicate; mode is a BarrierKind
  partialBarrier,  // number, threads; mode is 1 if it waits
  gridBarrier,     // none
  collective,      // member mask, value, lane, segment; mode is a CollectiveKind
  activeMask,      // none
  print,           // format, arguments
  allocate,        // bytes
  free,            // address
  launch,          // kernel, shape and arguments: see gpulabSimLaunch
  assertFail,      // expression, and more that is not needed
  trap,            // none
  unsupported,     // none; `feature` names the feature
};

// Each of the first four is followed by its y and z.
enum class SpecialRegister : std::uint8_t {
  threadIndex = 0,
  blockSize = 3,
  blockIndex = 6,
  gridSize = 9,
  lane = 12,
  warpIndex,
  warpCount,
  multiprocessor,
  multiprocessorCount,
  lanesEqual,
  lanesBelow,
  lanesUpTo,
  lanesAbove,
  lanesFrom,
  clock,
  dynamicSharedBytes,
};

enum class AtomicKind : std::uint8_t {
  add,
  addFloat,
  addPacked,
  min,
  max,
  inc,
  dec,
  bitAnd,
  bitOr,
  bitXor,
  exchange,
  cas,
  arrive,  // At an mbarrier: see ptx/code/mbarrier.h.
};
enum class FenceScope : std::uint8_t { block, device };
enum class BarrierKind : std::uint8_t { plain, count, all, any };

enum class CollectiveKind : std::uint8_t {
  shuffleIndex,
  shuffleUp,
  shuffleDown,
  shuffleXor,
  sync,
  all,
  any,
  uniform,
  ballot,
  matchAny,
  matchAll,
  add,
  min,
  max,
  bitAnd,
  bitOr,
  bitXor,
};

constexpr bool isShuffle(CollectiveKind kind) { return kind < CollectiveKind::sync; }

// The memory-model strength of an access, which decides what it may overlap with and not race.
enum class Strength : std::uint8_t {
  plain,
  peek,            // A plain load whose value an atomic checks later, as before a compare-and-swap loop.
  volatileAccess,  // It counts as atomic only if it signals: a load in a spin loop, or a store after a fence.
  atomic,
};

// How bits that were never initialised pass through a computation.
enum class BitFlow : std::uint8_t { mix, move, bitAnd, bitOr };

struct Operand {
  // While decoding, the number of a register or a constant. Afterwards, a byte offset in their storage.
  std::uint32_t index = 0;
  bool constant = false;
  bool wide = false;

  bool operator==(const Operand&) const = default;
};

struct Function;
struct Symbol;

struct Instruction {
  Opcode opcode = Opcode::unsupported;
  std::uint8_t resultCount = 0;
  std::uint8_t mode = 0;
  bool overwritesSource = false;
  // Its result is used up before the warp can switch to another path, so the inactive lanes need not be kept.
  bool isTransient = false;
  // A branch depends on its result, and that result comes from memory or the clock.
  bool feedsBranchFromMemory = false;
  SiteId site = noSite;
  std::vector<Operand> operands;

  LaneFunction run = nullptr;
  std::uint32_t variant = 0;
  BitFlow flow = BitFlow::mix;
  std::uint8_t movedSources = 0;  // For BitFlow::move, a bit for each source that is data and not control.
  Unit unit = Unit::none;
  bool acrossLanes = false;
  bool acrossGroups = false;
  bool compares = false;
  std::uint32_t flopsPerLane = 0;

  std::uint32_t target = 0;
  std::uint32_t otherTarget = 0;  // Where a Branch goes when its predicate is false.

  Space space = Space::generic;
  Strength strength = Strength::plain;
  std::uint8_t elementBytes = 0;
  std::uint8_t elementCount = 1;
  std::uint8_t structAlignment = 0;  // For the first piece of a struct copy: the struct's alignment, if that is larger.
  std::uint8_t pattern =
      0;  // Where a block keeps the pattern of its addresses. Several instructions may share a place.
  bool isSigned = false;
  bool resultUsed = false;
  bool isTestOrSet = false;
  bool isSystemWide = false;
  bool isReadOnly = false;  // A load from memory that the kernel does not write (ld.global.nc).
  bool isAsynchronous = false;
  bool isNarrowed = false;               // Only the low 32 bits of a ballot are used.
  const Symbol* dynamicArray = nullptr;  // The extern __shared__ array that it names, if its function has several.
  bool plainWidth = false;  // A shuffle's last operand is CUDA's `width`, and not PTX's packed mask and clamp.
  std::uint32_t object = 0;
  std::int64_t offset = 0;

  const Function* callee = nullptr;
  // The local objects for a call's return value (if `mode` is 1) and arguments.
  std::vector<std::uint32_t> callObjects;
  Phrase feature;

  // The rest is for the model of the assembler, which sees only the optimised build.
  std::string_view name;          // The opcode of a computation, or its library function.
  bool forbidsUnrolling = false;  // Its loop has the pragma `nounroll`.
  bool startsRegion = false;
  bool combinesLanes = false;  // An atomic for which the warp first combines its lanes' values.
  bool countsLanes = false;    // An atomic that adds 1, and needs no result.
  // For an access to shared memory that is merged with its neighbours: the width of the whole if it is the lowest, and
  // otherwise 0. The second is the same for the unrolled copies of its loop.
  std::optional<std::uint8_t> mergedBytes;
  std::optional<std::uint8_t> bytesIfUnrolled;
  std::uint32_t access = 0;  // Its place among the accesses of its region.
  const CodeRegion* region = nullptr;

  [[nodiscard]] std::span<Operand> results() { return std::span(operands).first(resultCount); }
  [[nodiscard]] std::span<Operand> sources() { return std::span(operands).subspan(resultCount); }
  [[nodiscard]] std::span<const Operand> results() const { return std::span(operands).first(resultCount); }
  [[nodiscard]] std::span<const Operand> sources() const { return std::span(operands).subspan(resultCount); }
  [[nodiscard]] int accessBytes() const { return elementBytes * elementCount; }
  [[nodiscard]] int alignment() const { return structAlignment != 0 ? structAlignment : accessBytes(); }
  template <class Mode>
  [[nodiscard]] Mode modeAs() const {
    return static_cast<Mode>(mode);
  }
};

// Whether a warp that was in the region `current` begins a run of a region with this instruction.
inline bool entersRegion(const Instruction& instruction, const CodeRegion* current) {
  return instruction.startsRegion || instruction.region != current;
}

// A variable, a temporary or a call's argument in a thread's local memory.
struct LocalObject {
  std::string name;
  const DataType* type = nullptr;
  std::size_t bytes = 0;
  std::size_t offset = 0;   // In the frame.
  std::size_t lowBits = 0;  // The low bits of its address. The compiler relies on them when it turns `+ 4` into `| 4`.
  std::uint32_t callScope = 0;   // Objects in different call scopes share the same bytes of the frame.
  bool passesArguments = false;  // It holds an argument or a return value, which a GPU would keep in registers.
  std::uint32_t line = 0;        // Of its declaration.
};

// Lanes of registers, aligned for the vector unit.
struct alignas(64) LaneStorage {
  std::byte bytes[laneGroup * 4];
};

// A simple computation in a form that takes little cache. The interpreter uses it when no observer wants to see it.
struct QuickStep {
  LaneFunction run = nullptr;  // Null for any other instruction.
  std::uint32_t variant = 0;
  bool overwritesSource = false;
  bool isTransient = false;
  // Of the operands, of which the result is the first.
  std::array<std::uint32_t, 4> offsets{};
  std::array<bool, 4> areConstant{};
  std::array<bool, 4> areWide{};
};

struct Function {
  Symbol* symbol = nullptr;
  std::vector<Instruction> code;
  std::vector<QuickStep> quickSteps;  // One for each instruction.
  // A kernel's code up to here gives the same values in every block, so a warp runs it only in its first block.
  std::uint32_t prologueLength = 0;
  std::vector<LaneStorage> constants;
  std::size_t registerBytes = 0;
  std::vector<Operand> controlRegisters;  // Those that branches depend on.
  std::vector<LocalObject> objects;       // The return value (if any) and the parameters come first.
  std::uint32_t resultCount = 0;
  std::uint32_t parameterCount = 0;
  std::size_t frameBytes = 0;  // Of one thread.
  int liveRegisters = 0;       // The most 32-bit values that are alive at once.
  std::deque<CodeRegion> regions;
  std::vector<Symbol*> references;
  bool callsIndirectly = false;
};

}  // namespace gpulab::sim
