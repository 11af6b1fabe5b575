// What a GPU would run in place of the PTX: its machine instructions, in the order in which they issue. The
// interpreter never runs these. They are for the timing model and the counters.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace gpulab::sim {

// A place in the user's source: an index into the program's table. Code in library headers has none.
using SiteId = std::uint32_t;
constexpr SiteId noSite = 0;

// What carries out a machine instruction.
enum class Pipe : std::uint8_t {
  none,  // Not an instruction: its result is ready when its sources are.
  add,   // Either integer unit can do it, so only the rate of issue limits it.
  logic,
  multiply,
  fp16,
  fp32,
  fp64,
  special,
  tensor,
  shuffle,
  vote,
  routine,  // A sequence of many instructions, such as a division.
  load,
  store,
  atomic,
  texture,
  spill,
  asyncStore,  // The half of an asynchronous copy that writes shared memory. The warp does not wait for its data.
  commitCopies,
  waitForCopies,
  fence,
  barrier,
  gridBarrier,
  branch,
};

// Names a value in a warp's scoreboard. The first slot is always ready.
using ValueSlot = std::uint32_t;

struct MachineOp {
  Pipe pipe = Pipe::none;
  bool isDouble = false;      // A routine that runs on the FP64 unit.
  bool bypassesL1 = false;    // A volatile or atomic load.
  bool retries = false;       // A floating-point atomic, which is a compare-and-swap loop in shared memory.
  bool branches = false;      // A routine with a branch for rare arguments. No other instruction overlaps with it.
  bool returnsValue = false;  // An atomic whose result is used.
  float weight = 1;           // How many plain instructions of its pipe it is worth.
  SiteId site = noSite;
  ValueSlot result = 0;
  std::vector<ValueSlot> sources;
  std::uint32_t access = 0;         // Its place among the accesses of the schedule's iterations.
  std::uint32_t pendingGroups = 0;  // For waitForCopies.
  std::string_view routine;
};

// The machine code for one or several consecutive runs of a region.
struct Schedule {
  std::uint32_t iterations = 1;
  std::vector<MachineOp> ops;
  std::vector<std::pair<ValueSlot, ValueSlot>> exports;  // At the end, each first slot takes the value of the second.
  std::uint32_t slotCount = 0;

  // Where a warp stalls on its global loads. One stall covers all the loads that are outstanding.
  std::vector<SiteId> loadWaits;
  std::optional<SiteId> waitForEarlierLoads;  // It stalls here too, if an earlier region has left loads outstanding.
  bool leavesLoads = false;
};

// Code that the assembler schedules as a whole: it has one entry, and no branch that is not turned into predicates.
struct CodeRegion {
  std::uint32_t accessCount = 0;
  // A loop that is unrolled has several, the longest first. The last one is always for a single run.
  std::vector<Schedule> schedules;

  [[nodiscard]] const Schedule& scheduleFor(std::uint64_t runsLeft) const {
    const Schedule* fitting = schedules.data();
    while (fitting->iterations > runsLeft) ++fitting;
    return *fitting;
  }
};

}  // namespace gpulab::sim
