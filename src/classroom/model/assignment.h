// An assignment file. docs/grading.md lists the keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "classroom/model/written_time.h"
#include "course/catalogue/catalogue.h"
#include "course/toolchain/target.h"

namespace gpulab::classroom {

struct AssignedLab {
  course::Lab lab;
  double points;
  Path hiddenTest{};  // More cases, which only grading runs.
};

// A written question, which the teacher marks.
struct Question {
  std::string name;
  double points;
  std::string text{};
};

// How the parts of a lab's credit compare. Those that do not apply to a lab are left out, and the rest scaled up.
struct Weights {
  double correct = 45;
  double clean = 15;
  double limits = 40;
  double speed = 20;
};

struct LatePolicy {
  double percent = 0;        // Taken once.
  double percentPerDay = 0;  // Taken for each day that has begun.
  double graceMinutes = 0;
  std::optional<int> zeroAfterDays{};

  bool costsPoints() const { return percent > 0 || percentPerDay > 0 || zeroAfterDays; }
};

struct Extension {
  std::string student;  // An ID, login, address or name.
  Time deadline;
};

struct Assignment {
  Path file{};
  std::string title{};
  std::vector<AssignedLab> labs{};
  std::vector<Question> questions{};
  Weights weights{};
  double fullSpeed = 0.8;  // The share of the speed of the lab's solution that earns all of the credit for speed.

  TimeZone timeZone{};
  DateOrder dateOrder = DateOrder::unknown;
  std::optional<Time> deadline{};
  LatePolicy late{};
  std::vector<Extension> extensions{};

  std::string language{};  // Empty for that of whoever runs the command.
  std::string backend = "sim";
  int warpSize = 32;
  Path roster{};
  std::optional<std::uint64_t> seed{};  // Only if the file has it; secretSeed gives the one to use.

  double points() const;  // Of the labs and the questions.
};

// Throws Error, with the line at fault.
Assignment loadAssignment(const Path& file);

// The seed of the graded inputs, which no student may see. If the assignment has none, one is drawn once and kept
// beside it in <name>.seed; or in `spareFolder`, if nothing can be written there.
std::uint64_t secretSeed(const Assignment& assignment, const Path& spareFolder);

}  // namespace gpulab::classroom
