// The debugger's breakpoints and watches, and the tests of whether a warp has hit one.
#pragma once

#include "observers/debugger/stopped_block.h"

namespace gpulab::sim {

class Breakpoints {
 public:
  // `stopped` is null if no thread is there to give a new watch its address. It then gets one in the next launch.
  std::vector<report::debugging::Item> set(const report::debugging::SetBreakpoints& request, const Program& program,
                                           const StoppedBlock* stopped);

  // A warp has come to a new line. `isEntry` says that it is the first of its function.
  std::optional<report::debugging::Stop> hitAt(const Step& step, bool isEntry);
  // A warp has written memory.
  std::optional<report::debugging::Stop> hitBy(const Access& store);

 private:
  struct Watch {
    Address address = 0;
    const DataType* type = nullptr;  // Of one element.
    std::size_t bytes = 0;
    // For shared memory and local variables.
    std::optional<std::uint64_t> block;
    std::optional<std::uint32_t> thread;
    const Function* function = nullptr;
  };

  void place(const report::debugging::Breakpoint& breakpoint, ThreadView view);

  std::vector<report::debugging::Breakpoint> breakpoints_;
  std::map<int, Watch> watches_;  // By the breakpoint's id.
};

}  // namespace gpulab::sim
