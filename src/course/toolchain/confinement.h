// The interface through which grading sandboxes the compiler, the linker and the worker.
// A student's own check has no sandbox.
#pragma once

#include "base/system/files.h"
#include "harness/protocol/job.h"
#include "schema/compile_request.h"

namespace gpulab::course {

struct CompilerSetting {
  Path program;  // A backend's `compile`.
  Environment environment;
  Path scratch;  // It may write here, so this must hold nothing secret.
};

class Confinement {
 public:
  virtual ~Confinement() = default;

  // If the compiler exceeds a resource limit, that counts as an error in the source.
  virtual Finished runCompiler(const CompilerSetting& setting, report::ObjectRequest request) = 0;
  virtual Finished runCompiler(const CompilerSetting& setting, report::LinkRequest request) = 0;

  // The same job, with the worker and the simulated device each confined.
  virtual harness::Job confineWorker(harness::Job job) = 0;
};

}  // namespace gpulab::course
