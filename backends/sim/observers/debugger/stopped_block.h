// Answers the debugger's questions about a block that has stopped.
#pragma once

#include "observers/debugger/thread_view.h"

namespace gpulab::sim {

// Its name in the source, without its parameters.
std::string sourceNameOf(const Function& function);

class StoppedBlock {
 public:
  // `running` is the path that the interpreter has taken out of its warp's list, or the last one that it did.
  StoppedBlock(Block& block, const std::optional<Step>& running) : block(block), running_(running) {}

  // Fills in the launch, and where each lane is.
  void describe(report::debugging::Stop& stop) const;
  // These throw DebuggerError.
  [[nodiscard]] ThreadView viewOf(const report::debugging::Focus& focus) const;
  [[nodiscard]] std::vector<report::debugging::Item> inspect(const report::debugging::Inspect& request) const;

  // The innermost comes first, and those of library functions are left out. Empty if the thread has ended.
  [[nodiscard]] std::vector<Step> framesOf(std::uint32_t thread) const;

  Block& block;

 private:
  [[nodiscard]] std::vector<LanePath> pathsOf(const Warp& warp) const;
  [[nodiscard]] std::vector<report::debugging::Item> acrossLanes(const report::debugging::Inspect& request) const;

  const std::optional<Step>& running_;
};

}  // namespace gpulab::sim
