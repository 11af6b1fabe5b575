// How grading puts a sandbox around the compiler, the linker and the worker. A check at home has none.
#pragma once

#include "base/system/files.h"
#include "harness/protocol/job.h"

namespace gpulab::course {

class Confinement {
 public:
  virtual ~Confinement() = default;

  // The compile script may write to `scratch`, which must hold nothing secret. If it passes a limit, its status is 1.
  virtual Finished runCompiler(const ProcessOptions& options, const Path& scratch) = 0;

  // The same job, with the worker confined.
  virtual harness::Job confineWorker(harness::Job job) = 0;
};

}  // namespace gpulab::course
