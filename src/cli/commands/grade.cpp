#include "classroom/grade.h"

#include <algorithm>

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/text/unicode.h"
#include "classroom/output/grades_csv.h"
#include "cli/commands/commands.h"
#include "cli/runner_options.h"

namespace gpulab::cli {
namespace {

struct GradeArguments {
  std::string assignment, submissions, out, gradebook, column, roster, backend;
  std::optional<int> warpSize;
  classroom::RunnerOptions runner;
};

// The overview has the lines that do not fit here.
void printList(const std::string& heading, const std::vector<std::string>& lines) {
  constexpr size_t mostLines = 20, mostColumns = 400;
  if (!lines.empty()) fmt::print("{}\n", heading);
  for (size_t i = 0; i < std::min(lines.size(), mostLines); ++i) {
    fmt::print("  {}\n", clipped(printable(lines[i]), mostColumns));
  }
  if (lines.size() > mostLines) fmt::print("  {}\n", tr("... and {} more", lines.size() - mostLines));
}

void printWhatNeedsALook(const classroom::GradedClass& graded) {
  std::vector<std::string> lines = graded.warnings;
  for (bool ungraded : {true, false}) {
    for (const classroom::Student& student : graded.students) {
      if (student.total().has_value() == ungraded) continue;
      for (const std::string& doubt : student.doubts) lines.push_back(student.label + ": " + doubt);
    }
  }
  printList(tr("Needs a look:"), lines);
}

void printGradeSummary(const classroom::GradeResult& result, const GradeArguments& given) {
  auto count = [&](const char* status) {
    return std::ranges::count(result.graded.students, status, classroom::statusOf);
  };
  printWhatNeedsALook(result.graded);
  if (const auto& changes = result.graded.changes) {
    if (changes->empty()) fmt::print("{}\n", tr("No marks changed since the last run."));
    printList(tr("Marks that changed since the last run:"), *changes);
  }
  fmt::print("{}\n", tr("Students graded: {} (worth a look: {}). Not graded: {}. Handed in nothing: {}.",
                        count("graded") + count("look"), count("look"), count("ungraded"), count("missing")));
  fmt::print("{}\n", tr("Checks run: {}. Kept from an earlier run: {}.", result.runs.ran, result.runs.reused));
  Path out = given.out;
  fmt::print("{}\n", tr("The grades are in {}. Start with {}.", (out / "grades.csv").string(),
                        (out / "overview.html").string()));
  fmt::print("{}\n", tr("Type your own marks and comments in {}, and grade again.", (out / "marks.csv").string()));
  printList(tr("To upload what is in {}:", out.string()), result.graded.uploadSteps);
}

int grade(const GradeArguments& given) {
  if (given.out.empty()) throw Error(tr("say where the grades go, with --out DIR"));
  if (!given.column.empty() && given.gradebook.empty()) throw Error(tr("--column needs --gradebook FILE"));
  classroom::Assignment assignment = classroom::loadAssignment(given.assignment);
  if (!given.backend.empty()) assignment.backend = given.backend;
  if (!given.roster.empty()) assignment.roster = given.roster;
  assignment.warpSize = given.warpSize.value_or(assignment.warpSize);

  classroom::GradeResult result =
      gradeClass(assignment, {given.submissions, given.out, given.gradebook, given.column, given.runner});
  printGradeSummary(result, given);
  bool graderFailed = std::ranges::any_of(result.graded.students, [](const classroom::Student& student) {
    return std::ranges::any_of(student.scores, [](const auto& score) { return score.isOurFault && !score.points; });
  });
  return graderFailed ? 2 : 0;
}

}  // namespace

void addGradeCommand(Command& gpulab) {
  auto given = std::make_shared<GradeArguments>();
  Command command = gpulab.subcommand("grade", tr("Grade a class's submissions"));
  command.argument("ASSIGNMENT", given->assignment, tr("The assignment's .toml file"));
  command.argument("SUBMISSIONS", given->submissions,
                   tr("A Canvas or Moodle download, or a folder with a folder for each student"));
  command.option("--out", "DIR", given->out,
                 tr("Where the grades and the feedback go; grading into it again runs only what changed"));
  command.option("--gradebook", "FILE.csv", given->gradebook,
                 tr("A Canvas gradebook or a Moodle worksheet, from which the file to upload is made"));
  command.option("--column", "TITLE", given->column, tr("Its column (default: the one with the assignment's title)"));
  command.option("--roster", "FILE.csv", given->roster, tr("The class list (default: the assignment's)"));
  command.choice(
      "--backend", course::backendNames, [given](const std::string& name) { given->backend = name; },
      tr("Where to run (default: the assignment's, else sim)"));
  command.choice(
      "--warp-size", {"32", "64"}, [given](const std::string& lanes) { given->warpSize = std::stoi(lanes); },
      tr("Simulate warps of this many lanes"));
  addRunnerOptions(command, given->runner);
  command.action([given] { return grade(*given); });
}

}  // namespace gpulab::cli
