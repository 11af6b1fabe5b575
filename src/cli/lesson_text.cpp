#include "cli/lesson_text.h"

#include <algorithm>

#include "base/system/error.h"
#include "base/system/installation.h"
#include "base/text/palette.h"
#include "base/text/wording.h"
#include "cli/print.h"
#include "cli/workspace_notes.h"

namespace gpulab::cli {
namespace {

// The command has done its work by now, so a record that cannot be saved does not change its exit status.
void saveProgress(const std::function<void()>& save) {
  try {
    save();
  } catch (const Error& error) {
    printNotes({tr("warning: your progress was not saved: {}", error.what())});
  }
}

}  // namespace

void printParagraph(const std::string& text, const std::string& margin, std::FILE* stream) {
  for (std::string_view part : splitLines(text)) {
    for (const std::string& line : wrapped(part, terminalWidth - margin.size())) {
      fmt::print(stream, "{}{}\n", margin, line);
    }
  }
}

std::string progressBar(const course::Workspace& workspace, const std::vector<course::Lab>& labs) {
  std::string bar;
  for (const course::Lab& lab : labs) bar += hasPassed(course::Progress(workspace, lab).stage()) ? '#' : '-';
  return tr("[{}] {} of {} passed", bar, std::ranges::count(bar, '#'), labs.size());
}

course::Outcome checkAndRecord(const course::Lab& lab, const Path& file, const course::Target& target,
                               const course::CheckOptions& options) {
  std::optional<course::Workspace> workspace = course::Workspace::find();
  std::error_code absent;
  bool isTheirs = workspace && equivalent(workspace->fileOf(lab), file, absent);
  std::string fingerprint = isTheirs ? course::Progress(*workspace, lab).sourcesFingerprint() : "";

  bool lacksFeature = std::ranges::any_of(
      lab.needs, [&](const std::string& need) { return std::ranges::count(target.features, need) == 0; });
  bool fallsBack = lacksFeature && !target.isSimulator() && target.options.backend.empty() && isBuilt("sim");
  course::Target chosen = fallsBack ? course::chooseTarget({.backend = "sim"}) : target;
  printHeading(file, chosen);
  course::CheckOptions explaining = options;
  explaining.explains = true;
  course::Outcome outcome = course::checkLab(lab, file, chosen, explaining);
  printLabOutcome(outcome);
  if (isTheirs && outcome.passed() && !outcome.isPartial)
    saveProgress([&] { course::Progress(*workspace, lab).recordPass(fingerprint); });
  return outcome;
}

std::size_t printHints(const course::Lab& lab, std::optional<std::size_t> level) {
  std::optional<course::Workspace> workspace = course::Workspace::find();
  std::optional<course::Progress> progress;
  if (workspace) progress.emplace(*workspace, lab);
  std::size_t shown = std::min(level.value_or(progress ? progress->hintsSeen() + 1 : 1), lab.hints.size());
  for (std::size_t i = 0; i < shown; ++i) {
    printParagraph(fmt::format("{}/{}: {}", i + 1, lab.hints.size(), lab.hints[i].in(language())));
  }
  if (lab.hints.empty()) printParagraph(tr("{} has no hints.", lab.name));
  if (progress && !progress->problem().empty()) printNotes(notesOnProgress(*workspace, {lab}));
  if (progress) saveProgress([&] { progress->recordHints(shown); });
  return lab.hints.size() - shown;
}

}  // namespace gpulab::cli
