#include "classroom/packing/submit.h"

#include <algorithm>

#include "base/source/tokens.h"
#include "base/system/error.h"
#include "base/text/unicode.h"
#include "classroom/intake/unpack.h"
#include "classroom/packing/own_zip.h"

namespace gpulab::classroom {
namespace {

class WorkPacker {
 public:
  WorkPacker(Path workspace, std::vector<std::string>& warnings)
      : workspace_(std::move(workspace)), warnings_(warnings) {}

  void addWithIncludes(const Path& name) {
    if (files.contains(name)) return;
    const std::string& bytes = files[name] = readFile(workspace_ / name);
    if (std::uint64_t most = IntakeLimits().sourceBytes; bytes.size() > most) {
      warnings_.push_back(tr("{} is over {} MiB, so the grader will refuse it", name.string(), most >> 20));
    }
    const std::string source = decodeSource(bytes);
    for (const Token& token : tokensOf(source)) {
      if (token.kind != Token::directive) continue;
      size_t open = token.text.find('"'), close = token.text.find('"', open + 1);
      if (token.text.substr(0, open).find("include") == std::string::npos || close == std::string::npos) continue;
      addIncluded(name, token.text.substr(open + 1, close - open - 1));
    }
  }

  // A student may have worked in a copy, and expect that to count.
  void warnOfOtherPrograms(const std::string& lab) {
    std::error_code missing;
    for (const auto& entry : std::filesystem::directory_iterator(workspace_ / lab, missing)) {
      Path name = lab / entry.path().filename();
      if (name.extension() != ".cu" || files.contains(name)) continue;
      warnings_.push_back(tr("{0} is left out: only {1}/{1}.cu is graded", name.string(), lab));
    }
  }

  ZipFiles files;

 private:
  void addIncluded(const Path& from, const Path& written) {
    Path file = (workspace_ / from.parent_path() / written).lexically_normal();
    if (file.filename() == "lab.h" || !is_regular_file(file)) return;  // The grader has those, or the check has failed.
    Path name = file.lexically_relative(workspace_);
    if (*name.begin() != "..") return addWithIncludes(name);
    warnings_.push_back(
        tr("{} includes {}, which is outside the workspace and so is left out; move it beside your file", from.string(),
           written.string()));
  }

  Path workspace_;
  std::vector<std::string>& warnings_;
};

}  // namespace

Packed packSubmission(const course::Workspace& workspace, const std::vector<course::Lab>& labs, const Path& zip) {
  Packed packed;
  WorkPacker packer(workspace.folder(), packed.warnings);
  for (const course::Lab& lab : labs) {
    PackedLab& entry = packed.labs.emplace_back(PackedLab{lab.name});
    if (is_regular_file(workspace.fileOf(lab))) {
      entry.stage = course::Progress(workspace, lab).stage();
      packer.addWithIncludes(Path(lab.name) / (lab.name + ".cu"));
    }
    packer.warnOfOtherPrograms(lab.name);
  }
  auto hasWork = [](const PackedLab& lab) { return lab.stage && lab.stage != course::Stage::notStarted; };
  if (std::ranges::none_of(packed.labs, hasWork)) {
    throw Error(
        tr("there is nothing to hand in: each lab's file is missing, or still the starter. Your work "
           "goes in files such as {}",
           workspace.fileOf(labs.at(0)).string()));
  }
  OwnZip(zip, "submission").write(std::move(packer.files));
  return packed;
}

}  // namespace gpulab::classroom
