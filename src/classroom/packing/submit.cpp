#include "classroom/packing/submit.h"

#include <algorithm>

#include "base/source/includes.h"
#include "base/system/error.h"
#include "base/text/unicode.h"
#include "classroom/intake/unpack.h"
#include "classroom/packing/own_zip.h"

namespace gpulab::classroom {
namespace {

std::vector<std::string> labsToPack(const course::Workspace& workspace, const std::vector<std::string>& named) {
  std::vector<std::string> labs;
  for (const std::string& typed : named) {
    std::string name = typed.substr(0, typed.find_last_not_of('/') + 1);
    labs.push_back(workspace.brokenLabs().contains(name) ? name : workspace.labNamed(name).name);
  }
  if (!labs.empty()) return labs;
  for (const course::Lab& lab : workspace.labs()) labs.push_back(lab.name);
  for (const auto& [name, problem] : workspace.brokenLabs()) labs.push_back(name);
  return labs;
}

std::optional<course::Stage> stageOfLab(const course::Workspace& workspace, const std::string& lab) {
  if (!is_regular_file(workspace.folder() / course::answerFile(lab))) return std::nullopt;
  if (workspace.brokenLabs().contains(lab)) return course::Stage::started;
  const course::Lab whole = workspace.labNamed(lab);
  return course::Progress(workspace, whole).stage();
}

std::set<Path> sourcesToPack(const Path& workspace, const std::vector<std::string>& labs,
                             std::vector<std::string>& warnings) {
  std::vector<Path> answers(labs.size());
  std::ranges::transform(labs, answers.begin(), course::answerFile);
  auto [sources, outside] = followIncludes(workspace, answers);
  std::erase_if(sources, [](const Path& name) { return name.filename() == "lab.h"; });  // The grader has its own.
  for (const auto& [includer, written] : outside) {
    warnings.push_back(tr("{} includes {}, which is outside the workspace and so is left out; move it beside your file",
                          includer.string(), written));
  }
  for (const Path& name : sources) {
    if (std::uint64_t most = IntakeLimits().sourceBytes; file_size(workspace / name) > most) {
      warnings.push_back(tr("{} is over {} MiB, so the grader will refuse it", name.string(), most >> 20));
    }
  }
  return sources;
}

// A name in a zip is UTF-8, and a reader takes a backslash in it for a slash.
std::string nameInZip(const Path& name, const ZipFiles& taken) {
  std::string text = decodeSource(name.native());
  std::ranges::replace(text, '\\', '_');
  while (taken.contains(text)) text += '_';
  return text;
}

}  // namespace

Packed packSubmission(const course::Workspace& workspace, const std::vector<std::string>& named, const Path& zip) {
  Packed packed;
  const std::vector<std::string> labs = labsToPack(workspace, named);
  for (const std::string& lab : labs) packed.labs.push_back({lab, stageOfLab(workspace, lab)});
  std::set<Path> names = sourcesToPack(workspace.folder(), labs, packed.warnings), skipped = names;
  skipped.insert({"submission.zip", proximate(zip, workspace.folder())});
  packed.ownFiles = findOwnFiles(workspace, {labs.begin(), labs.end()}, skipped);
  // A student may have worked in a copy, and expect that to count.
  for (const Path& program : packed.ownFiles.otherPrograms) {
    std::string folder = *program.begin();
    packed.warnings.push_back(tr("{0} is left out: only {1}/{1}.cu is graded", program.string(),
                                 std::ranges::count(labs, folder) > 0 ? folder : "LAB"));
  }

  auto hasWork = [](const PackedLab& lab) { return lab.stage && lab.stage != course::Stage::notStarted; };
  if (std::ranges::none_of(packed.labs, hasWork) && packed.ownFiles.toPack.empty()) {
    throw Error(
        tr("there is nothing to hand in: each lab's file is missing, or still the starter. Your work "
           "goes in files such as {}",
           proximate(workspace.folder() / course::answerFile(labs.at(0))).string()));
  }
  names.insert(packed.ownFiles.toPack.begin(), packed.ownFiles.toPack.end());
  ZipFiles files;
  for (const Path& name : names) files.emplace(nameInZip(name, files), readFile(workspace.folder() / name));
  OwnZip(zip, "submission").write(std::move(files));
  return packed;
}

}  // namespace gpulab::classroom
