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

  // These return the path of the output, or nothing if the code has an error.
  // They throw Error if the installation is broken.
  std::optional<Path> compile(report::ObjectRequest request);
  std::optional<Path> link(const std::vector<Path>& objects, const std::vector<std::string>& flags = {});
  // For a worker, which has a main of its own.
  std::optional<Path> linkWorker(const std::vector<Path>& objects, std::vector<std::string> flags = {});

  // The device code of an object that was compiled for the simulator.
  static Path imageOf(Path object) { return object.replace_extension(".image"); }

  // Errors and warnings since the last time.
  Phrase takeMessages() { return std::exchange(messages_, {}); }

  // The features that the code needs and the simulator lacks. It has no finding if the build failed for another reason.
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
