// Compiles and links through the target's `compile`, into a scratch folder.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/system/files.h"
#include "course/toolchain/confinement.h"
#include "course/toolchain/target.h"
#include "schema/sim_report.h"

namespace gpulab::course {

class Compiler {
 public:
  Compiler(Target target, ScratchFolder& scratch, Confinement* confinement = nullptr)
      : target_(std::move(target)), scratch_(scratch), confinement_(confinement) {}

  // These give nothing if the code is at fault, and throw Error if the installation is. They choose the output's path.
  std::optional<Path> compile(report::ObjectRequest request);
  std::optional<Path> link(const std::vector<Path>& objects, const std::vector<std::string>& flags = {});
  // For a worker, which has a main of its own.
  std::optional<Path> linkWorker(const std::vector<Path>& objects, std::vector<std::string> flags = {});

  // The device code of an object that was compiled for the simulator.
  static Path imageOf(Path object) { return object.replace_extension(".image"); }

  // Errors and warnings since the last time.
  Phrase takeMessages() { return std::exchange(messages_, {}); }

  // What the simulator lacks for the code that failed to build. It has no finding if the code was at fault.
  const report::SimReport& unsupported() const { return unsupported_; }

 private:
  template <class Request>
  report::CompileStatus run(const Request& request);

  Target target_;
  ScratchFolder& scratch_;
  Confinement* confinement_;
  Phrase messages_;
  report::SimReport unsupported_;
};

}  // namespace gpulab::course
