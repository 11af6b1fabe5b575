#include <algorithm>

#include "base/language/language.h"
#include "classroom/lms/layout.h"

namespace gpulab::classroom {
namespace {

// "Week 3" of "Week 3 (4711)".
std::optional<std::string> assignmentTitleIn(const std::string& heading) {
  size_t open = heading.rfind('(');
  if (open == std::string::npos || !heading.ends_with(')')) return std::nullopt;
  if (!isDigits(heading.substr(open + 1, heading.size() - open - 2))) return std::nullopt;
  return stripped(heading.substr(0, open));
}

Layout readCanvasRows(const Sheet& sheet, size_t header, std::map<std::string, size_t> columns) {
  auto cell = [&](size_t row, const char* heading) {
    return columns.contains(heading) ? sheet.cell(row, columns[heading]) : "";
  };
  Layout layout{.list = {.lms = Lms::canvas}};
  std::optional<size_t> pointsRow;
  for (size_t row = header + 1; row < sheet.rowCount(); ++row) {
    Person person{.name = cell(row, "student"), .lmsId = cell(row, "id"), .row = row};
    if (columns.contains("lastname")) person.name = cell(row, "lastname") + ", " + cell(row, "firstname");
    if (person.lmsId.empty() && layout.list.people.empty()) pointsRow = row;  // After the posting policy's, if any.
    if (person.lmsId.empty() || person.lmsId == sheet.cell(header, columns["id"])) continue;
    if (!isDigits(person.lmsId)) {
      sheet.fail(row,
                 tr("`{}` is not one of Canvas's IDs; a spreadsheet may have changed it, so export the gradebook again",
                    person.lmsId));
    }
    if (squeezed(person.name) == "studenttest" || squeezed(person.name) == "teststudent") continue;
    for (const char* heading : {"sisuserid", "id", "sisloginid"}) {
      if (!cell(row, heading).empty()) person.ids.push_back(cell(row, heading));
    }
    layout.list.people.push_back(person);
  }
  for (size_t column = 0; column < sheet.width(header); ++column) {
    std::optional<std::string> title = assignmentTitleIn(sheet.cell(header, column));
    if (title)
      layout.gradeColumns.push_back(
          {column, sheet.cell(header, column), *title, pointsRow ? sheet.cell(*pointsRow, column) : ""});
  }
  return layout;
}

}  // namespace

std::optional<Layout> canvasLayout(const Sheet& sheet) {
  for (size_t row = 0; row < sheet.rowCount(); ++row) {
    std::map<std::string, size_t> columns;
    bool hasAssignment = false;
    for (size_t column = 0; column < sheet.width(row); ++column) {
      columns.emplace(squeezed(sheet.cell(row, column)), column);
      hasAssignment = hasAssignment || assignmentTitleIn(sheet.cell(row, column));
    }
    // A teacher's own roster may well be "Student,ID,Section", with IDs that are not Canvas's.
    bool hasNames = columns.contains("student") || columns.contains("lastname");
    if (hasNames && columns.contains("id") && (hasAssignment || columns.contains("sisloginid"))) {
      return readCanvasRows(sheet, row, columns);
    }
  }
  return std::nullopt;
}

}  // namespace gpulab::classroom
