// A task is one check or benchmark of one student's file. This header also defines its result.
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
  bool timed = false;              // If set, the task runs like `gpulab bench`, and otherwise like `gpulab check`.
  std::string language = "en";     // The language of fault messages. A result is translated only when it is shown.
};

// A digest of all that a result depends on: the files, the lab, gpulab, the seed, the target, the limits, the GPU's
// model and the compilers' versions.
using TaskId = std::string;

struct TaskResult {
  // If set, gpulab or the machine failed, and the outcome is empty. A fault never gives the student a zero, and the
  // next run tries the task again.
  std::string fault{};

  // Its paths are relative to the task's folder. It has the cases' calls, and the findings, but no launches.
  course::Outcome outcome{};

  // Reasons for the teacher to review the file: it reached a sandbox limit, or it could tamper with its own timing.
  std::vector<Phrase> remarks{};
};

}  // namespace gpulab::classroom
