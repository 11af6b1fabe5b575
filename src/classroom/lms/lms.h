// What gpulab knows of each learning management system. To add one, write a file that defines its Lms, and add that to
// the table below.
#pragma once

#include <array>
#include <set>

#include "classroom/lms/class_list.h"
#include "classroom/lms/sheet.h"
#include "classroom/model/student.h"

namespace gpulab::classroom {

// The owner and other facts that are parsed from a top-level name in a download.
struct ParsedName {
  Sender sender{};
  std::string rest{};            // The student's own name for the file, if it is part of that name.
  std::uint64_t attachment = 0;  // The system's number for the upload, which grows with time.
};
using Claims = std::map<std::string, ParsedName>;

struct GradeColumn {
  size_t index;
  std::string heading;
  std::optional<std::string> title;  // The assignment's title, if the sheet can hold several assignments.
  std::string possible;              // The text of the cell with the maximum points. It may be empty.
};

// Where a system's export has its students and its grades.
struct Layout {
  ClassList list{};
  std::vector<GradeColumn> gradeColumns{};
  std::string whyNoColumn{};
  size_t header = 0;
  std::optional<size_t> pointsRow{};
};

using GradesByRow = std::map<size_t, std::string>;

struct Lms {
  const char* name;

  // Parses the names that are in this LMS's format. `own` is an export from the same LMS, or null.
  Claims (*readNames)(const std::set<std::string>& names, const ClassList* own);
  bool hasUnmistakableNames;  // If false, the format counts only if most names in the download have it.
  bool idsAreSiteWide;        // If true, a teacher's own roster may contain the same user IDs.

  // Returns nothing if the sheet is not an export of this system. Throws Error if it is one, but cannot be used.
  std::optional<Layout> (*readSheet)(const Sheet& sheet);
  bool (*isSender)(const Person& person, const Sender& sender);

  // The bytes of the file that the system imports.
  std::string (*gradesFile)(const Sheet& sheet, const Layout& layout, size_t column, const GradesByRow& grades);
  bool takesExtraCredit;

  // The name that a student's feedback needs for a bulk upload, or nothing if it cannot be uploaded. If the name ends
  // in .zip, the feedback is put into a zip.
  std::optional<std::string> (*feedbackName)(const Student& student);

  // If true, a group's files carry the group's name and one member's user ID. All members see the feedback that is
  // uploaded for that member.
  bool hasGroupRepresentatives;

  // Instructions for the teacher. Pass them through translated().
  const char* howToUploadGrades;
  const char* howToUploadFeedback;
  const char* ownLatePolicy;
};

extern const Lms canvasLms, moodleLms;
inline constexpr std::array everyLms = {&canvasLms, &moodleLms};

// Returns the layout from the first LMS that recognises the sheet.
inline std::optional<Layout> exportLayout(const Sheet& sheet) {
  for (const Lms* lms : everyLms) {
    if (std::optional<Layout> layout = lms->readSheet(sheet)) return layout;
  }
  return std::nullopt;
}

}  // namespace gpulab::classroom
