// What `gpulab debug` and the simulated device say to each other. The device sends a Stop, and then answers each
// Request with a Reply, until one is a Resume.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

namespace gpulab::report::debugging {

// If this variable is set, the device has the debugger's socket under this descriptor.
constexpr const char* enableVariable = "GPULAB_SIM_DEBUGGER";
constexpr int socketOfDevice = 9;

// With this macro, the user's __forceinline__ functions are real calls.
constexpr const char* buildDefinition = "GPULAB_DEBUGGING";

// A thread or a block: its coordinates, or one number that counts through all of them. Empty for any.
using Coordinates = std::vector<std::uint32_t>;

// It has a line, a function, or an element to watch.
struct Breakpoint {
  int id = 0;
  std::string file{};
  int line = 0;
  std::string function{};
  std::string watched{};
  std::string condition{};
  Coordinates block{}, thread{};

  auto fields() { return std::tie(id, file, line, function, watched, condition, block, thread); }
};

// A frame of a thread of the block that has stopped. Frame 0 is the innermost.
struct Focus {
  std::uint32_t thread = 0;
  std::uint32_t frame = 0;

  auto fields() { return std::tie(thread, frame); }
};

// The reply has an item for each, with the line that it has moved to, or with a value that says why it cannot be set.
struct SetBreakpoints {
  std::vector<Breakpoint> breakpoints{};
  Focus focus{};

  auto fields() { return std::tie(breakpoints, focus); }
};

enum class Motion : std::uint8_t {
  carryOn,  // With the motion that a check-in has interrupted.
  pause,
  proceed,
  stepIn,
  stepOver,
  stepOut,
  reverseProceed,
  reverseStepIn,
  reverseStepOver,
  toOtherAccess,  // Back to the earlier access of a race.
};
constexpr Motion lastOf(Motion) { return Motion::toOtherAccess; }

struct Resume {
  Motion motion = Motion::proceed;
  Focus focus{};  // A step is one of this thread's warp.

  auto fields() { return std::tie(motion, focus); }
};

struct Inspect {
  enum class What : std::uint8_t { frames, locals, sharedAndGlobal, value, parts, lanes };

  What what = What::value;
  Focus focus{};
  std::string expression{};
  std::uint64_t first = 0, count = 0;  // Of the parts.

  auto fields() { return std::tie(what, focus, expression, first, count); }
};
constexpr Inspect::What lastOf(Inspect::What) { return Inspect::What::lanes; }

// Asks a running kernel to check in. It has no reply.
struct Knock {};

using Request = std::variant<SetBreakpoints, Resume, Inspect, Knock>;

// A value, a frame or a breakpoint.
struct Item {
  std::string name{};
  std::string value{};
  std::string type{};
  std::string expression{};  // It gives this value again.
  std::uint64_t elements = 0, members = 0;
  std::string file{};
  int line = 0;

  auto fields() { return std::tie(name, value, type, expression, elements, members, file, line); }
};

struct Reply {
  std::vector<Item> items{};
  std::string error{};

  auto fields() { return std::tie(items, error); }
};

// Lanes of one warp that are at the same place.
struct LaneGroup {
  std::uint32_t warp = 0;
  std::uint64_t lanes = 0;
  std::string file{};
  int line = 0;
  bool isWaiting = false;  // At a barrier or a warp function.

  auto fields() { return std::tie(warp, lanes, file, line, isWaiting); }
};

struct Stop {
  // At a check-in the debugger may change its breakpoints, and the user sees nothing.
  enum class Reason : std::uint8_t { checkIn, breakpoint, watch, step, pause, finding, startOfLaunch };

  Reason reason = Reason::checkIn;
  int breakpoint = 0;
  std::string text{};
  std::string findingLine{};  // As in the report.

  std::string kernel{};  // Empty for a finding in host code, which has no threads.
  Coordinates grid{}, blockSize{}, block{};
  std::uint32_t warpSize = 0;
  std::uint32_t thread = 0;
  std::vector<LaneGroup> groups{};
  bool canGoBack = false;
  // Of the earlier access of a race.
  Coordinates otherBlock{};
  std::optional<std::uint32_t> otherThread{};

  auto fields() {
    return std::tie(reason, breakpoint, text, findingLine, kernel, grid, blockSize, block, warpSize, thread, groups,
                    canGoBack, otherBlock, otherThread);
  }
};
constexpr Stop::Reason lastOf(Stop::Reason) { return Stop::Reason::startOfLaunch; }

}  // namespace gpulab::report::debugging
