#include "classroom/intake/intake.h"

#include <algorithm>
#include <map>

#include "base/language/language.h"
#include "base/text/wording.h"
#include "base/text/words.h"
#include "classroom/intake/stage.h"

namespace gpulab::classroom {
namespace {

constexpr size_t mostRefusalsTold = 10;  // The list of files has them all.

// From the smallest up, so that an answer outlasts a library that came with it.
void refuseLargestSources(std::vector<Upload>& files, std::uint64_t mostBytes) {
  std::multimap<std::uint64_t, Upload*> bySize;
  for (Upload& file : files) {
    if (!file.stored.empty()) bySize.emplace(file_size(file.stored), &file);
  }
  std::uint64_t total = 0;
  for (auto [size, file] : bySize) {
    if ((total += size) <= mostBytes) continue;
    file->stored.clear();
    file->refusal = tr("the source files together are larger than {}", byteSize(mostBytes));
  }
}

// `source` is that of the file that would be graded, if there is one.
bool mayHoldAnswer(const Upload& refused, const std::string& lab, const std::string& source) {
  if (refused.refusal.empty()) return false;
  bool hasLabsName = isProgramName(refused.name) && squeezed(stemOf(refused.name)) == squeezed(lab);
  bool isIncluded = isHeaderName(refused.name) && source.find(baseNameOf(refused.name) + '"') != std::string::npos;
  return source.empty() || hasLabsName || isIncluded;
}

// Such as transpose.txt or transpose.docx, which are not read.
const Upload* otherFileNamedFor(const std::string& lab, const std::vector<Upload>& files) {
  auto found = std::ranges::find_if(files, [&](const Upload& file) {
    return file.refusal.empty() && !isProgramName(file.name) && !clutterIn(file.name) &&
           squeezed(baseNameOf(file.name)).find(squeezed(lab)) != std::string::npos;
  });
  return found == files.end() ? nullptr : &*found;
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
  refuseLargestSources(files, limits.allSourceBytes);
  Choice choice = finder.choose(files);

  Intake intake;
  std::map<const Upload*, std::string> uses, labsAnswered;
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
      std::string& labs = labsAnswered[chosen.upload];
      labs += (labs.empty() ? "" : ", ") + lab;
      uses[chosen.upload] = tr("graded as {}", labs);
    }
    const Upload* perhaps = chosen.upload == nullptr ? otherFileNamedFor(lab, files) : nullptr;
    if ((chosen.upload == nullptr || chosen.isStarter) && !choice.unexplained.empty())
      perhaps = choice.unexplained.front();
    if (perhaps != nullptr) answer.doubt = tr("no answer was found, but {} could be it", perhaps->name);
    std::string source = chosen.upload != nullptr && !chosen.isStarter ? sourceText(*chosen.upload) : "";
    answer.mayBeRefused = std::ranges::any_of(files, [&](auto& file) { return mayHoldAnswer(file, lab, source); });
  }
  for (const Upload& file : files) {
    intake.files.push_back({file.name, uses.contains(&file) ? uses[&file] : useOfUnchosen(file)});
    if (file.refusal.empty() || intake.refusals.size() == mostRefusalsTold) continue;
    intake.refusals.push_back(tr("{} was refused: {}", file.name, file.refusal));
  }
  return intake;
}

}  // namespace gpulab::classroom
