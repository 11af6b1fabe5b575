// Where a roster, a Canvas gradebook or a Moodle worksheet has its students and its grades.
#pragma once

#include "classroom/lms/class_list.h"
#include "classroom/lms/sheet.h"

namespace gpulab::classroom {

struct GradeColumn {
  size_t index;
  std::string heading;
  std::string title;     // Without Canvas's number.
  std::string possible;  // The cell with the most points, which may be empty.
};

struct Layout {
  ClassList list{};
  std::vector<GradeColumn> gradeColumns{};
};

// Nothing if the sheet is not of that kind.
std::optional<Layout> canvasLayout(const Sheet& sheet);
std::optional<Layout> moodleLayout(const Sheet& sheet);

// Either of those, or any sheet with a column of IDs or of names. Throws Error.
ClassList loadRoster(const Path& file);

}  // namespace gpulab::classroom
