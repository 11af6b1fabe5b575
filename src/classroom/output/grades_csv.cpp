#include "classroom/output/grades_csv.h"

#include <fmt/format.h>

#include <algorithm>

#include "classroom/lms/sheet.h"

namespace gpulab::classroom {

std::string statusOf(const Student& student) {
  if (!student.handedIn) return "missing";
  if (!student.total()) return "ungraded";
  return student.doubts.empty() ? "graded" : "look";
}

std::string gradesCsv(const Assignment& assignment, const std::vector<Student>& students) {
  auto cell = [](std::optional<double> points) { return points ? pointsText(*points) : ""; };
  std::vector<std::string> headings = {"student", "name", "id", "total", "out_of"};
  for (const AssignedLab& assigned : assignment.labs) headings.push_back(assigned.lab.name);
  headings.insert(headings.end(), {"days_late", "penalty_percent", "status", "notes"});
  std::string text = csvLine(headings);
  for (const Student& student : students) {
    const Person& person = student.person;
    std::vector<std::string> row = {student.label, person.name, person.ids.empty() ? "" : person.ids[0],
                                    cell(student.total()), cell(assignment.points())};
    for (const LabScore& score : student.scores) row.push_back(cell(score.points));
    row.insert(row.end(), {std::to_string(student.lateness.days), cell(student.lateness.penaltyPercent),
                           statusOf(student), fmt::format("{}", fmt::join(student.doubts, " | "))});
    text += csvLine(row);
  }
  // Excel needs the mark to read more than ASCII, and scripts are better off without it.
  bool isAscii = std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
  return isAscii ? text : "\uFEFF" + text;
}

}  // namespace gpulab::classroom
