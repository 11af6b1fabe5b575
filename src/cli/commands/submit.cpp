#include "classroom/packing/submit.h"

#include <fmt/format.h>

#include <memory>

#include "cli/commands/commands.h"
#include "cli/lesson_text.h"
#include "cli/output_path.h"

namespace gpulab::cli {
namespace {

struct SubmitArguments {
  std::vector<std::string> labs;
  std::string out;
};

void printPacked(const classroom::Packed& packed) {
  using course::Stage;
  const std::pair<std::optional<Stage>, const char*> headings[] = {
      {Stage::passed, translatable("passed")},
      {Stage::changedSincePassing, translatable("warning, changed since it passed (run `gpulab check` again)")},
      {Stage::started, translatable("warning, not passed yet (it may earn partial credit)")},
      {Stage::notStarted, translatable("warning, still the starter (it earns nothing)")},
      {std::nullopt, translatable("warning, the file is missing (it earns nothing)")}};
  for (const auto& [stage, heading] : headings) {
    std::vector<std::string> names;
    for (const classroom::PackedLab& lab : packed.labs) {
      if (lab.stage == stage) names.push_back(lab.name);
    }
    if (!names.empty()) printParagraph(fmt::format("{}: {}", translated(heading), fmt::join(names, ", ")));
  }
  for (const std::string& warning : packed.warnings) printParagraph(tr("warning: {}", warning));
}

int submit(const SubmitArguments& given) {
  course::Workspace workspace = course::Workspace::here();
  std::vector<course::Lab> all = workspace.labs(), named;
  named.reserve(given.labs.size());
  for (const std::string& name : given.labs) named.push_back(course::findLab(all, name));
  Path zip = given.out.empty() ? proximate(workspace.folder()) / "submission.zip" : Path(given.out);
  requireOutputPath("--out", zip, {".zip"});
  printPacked(classroom::packSubmission(workspace, named.empty() ? all : named, zip));
  fmt::print("{}\n",
             tr("Your work is in {}. It is not handed in until you upload it.", zip.lexically_normal().string()));
  return 0;
}

}  // namespace

void addSubmitCommand(Command& gpulab) {
  auto given = std::make_shared<SubmitArguments>();
  Command command = gpulab.subcommand("submit", tr("Pack your work into a zip, to hand in"));
  command.optionalArguments("LAB", given->labs, tr("Only these labs (default: all of the workspace's)"));
  command.option("--out", "FILE.zip", given->out, tr("The zip (default: submission.zip in the workspace)"));
  command.action([given] { return submit(*given); });
}

}  // namespace gpulab::cli
