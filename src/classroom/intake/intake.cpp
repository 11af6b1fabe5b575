#include "classroom/intake/intake.h"

#include <algorithm>
#include <map>

#include "classroom/intake/stage.h"
#include "classroom/text.h"
#include "language/language.h"

namespace gpulab::classroom {
namespace {

constexpr size_t mostRefusalsTold = 10;  // The list of files has them all.

bool mayHoldAnswer(const Upload& refused, const std::string& lab, const Answer& answer) {
  if (refused.refusal.empty()) return false;
  bool hasAnswer = !answer.upload.empty() && !answer.isStarter;
  return !hasAnswer || (isProgramName(refused.name) && squeezed(stemOf(refused.name)) == squeezed(lab));
}

}  // namespace

std::string useOfUnchosen(const Upload& upload) {
  if (!upload.refusal.empty()) return tr("refused: {}", upload.refusal);
  if (clutterIn(upload.name)) return tr("skipped, with all in it: a system or an editor made it");
  return tr("not used");
}

Intake takeIn(const std::vector<Upload>& uploads, const LabFinder& finder, const Assignment& assignment,
              const Path& folder, const Path& scratch, const IntakeLimits& limits) {
  Unpacker unpacker(scratch, limits);
  std::vector<Upload> files = unpacker.openArchives(uploads);
  std::erase_if(files, [](const Upload& upload) { return upload.isFolder() && upload.refusal.empty(); });
  Choice choice = finder.choose(files);

  Intake intake;
  std::map<const Upload*, std::string> uses;
  for (size_t i = 0; i < assignment.labs.size(); ++i) {
    const std::string& lab = assignment.labs[i].lab.name;
    const ChosenFile& chosen = choice.labs[i];
    Answer& answer = intake.answers.emplace_back(Answer{.isStarter = chosen.isStarter, .doubt = chosen.doubt});
    if (chosen.upload != nullptr) {
      answer.upload = chosen.upload->name;
      answer.folder = folder / lab;
      for (const Upload* header : stageAnswer(*chosen.upload, files, answer.folder / (lab + ".cu"))) {
        uses.emplace(header, tr("included by {}", lab));
      }
      uses[chosen.upload] = tr("graded as {}", lab);
    }
    if ((chosen.upload == nullptr || chosen.isStarter) && !choice.unexplained.empty()) {
      answer.doubt = tr("no answer was found, but {} could be it", choice.unexplained.front()->name);
    }
    answer.mayBeRefused = std::ranges::any_of(files, [&](auto& file) { return mayHoldAnswer(file, lab, answer); });
  }
  for (const Upload& file : files) {
    intake.files.push_back({file.name, uses.contains(&file) ? uses[&file] : useOfUnchosen(file)});
    if (file.refusal.empty() || intake.refusals.size() == mostRefusalsTold) continue;
    intake.refusals.push_back(tr("{} was refused: {}", file.name, file.refusal));
  }
  return intake;
}

}  // namespace gpulab::classroom
