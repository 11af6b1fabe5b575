// One check or timing of one student's file, and what came of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "course/catalogue/catalogue.h"
#include "course/check/outcome.h"

namespace gpulab::classroom {

struct Task {
  const course::Lab* lab = nullptr;
  // Has <lab>.cu and the student's own headers. All its plain files are copied; the lab's lab.h replaces theirs.
  Path folder{};
  std::uint64_t seed = 0;
  course::TargetOptions target{};  // With no backend, the simulator. On a GPU, the simulator does not run as well.
  bool timed = false;              // As `gpulab bench`, and not as `gpulab check`.
  std::string language = "en";     // Of a fault. A result is in no language until it is shown.
};

// A digest of all that a result depends on: the files, the lab, gpulab, the seed, the target, the limits, the GPU's
// model and the compilers' versions.
using TaskId = std::string;

struct TaskResult {
  // If set, gpulab or the machine failed, and the outcome is empty. It is never the student's zero, and the next run
  // tries the task again.
  std::string fault{};

  // Its paths are relative to the task's folder. It has the cases' calls, and the findings, but no launches.
  course::Outcome outcome{};

  // Why a human should look, as sentences for the teacher: a limit of the sandbox was reached, or the code could
  // tamper with its own timing.
  std::vector<Phrase> remarks{};
};

}  // namespace gpulab::classroom
