#include "course/workspace/progress.h"

#include "base/system/error.h"
#include "course/workspace/delivery.h"

namespace gpulab::course {

Progress::Progress(const Workspace& workspace, const Lab& lab)
    : workspace_(workspace), lab_(lab), file_(workspace.ownData() / "progress" / (lab.name + ".toml")) {
  if (!exists(file_)) return;
  try {
    TomlTable stored = TomlTable::load(file_);
    everPassed_ = stored.boolean("ever_passed");
    passedSources_ = stored.string("passed_sources");
    hintsSeen_ = static_cast<std::size_t>(std::min(stored.number("hints_seen"), 1e6));
  } catch (const Error& error) {
    throw Error(tr("{}\nThat file only records your progress in {}. If you delete it, your code stays as it is.",
                   error.what(), lab.name));
  }
}

void Progress::save() const {
  makeFolder(file_.parent_path());
  writeFile(file_, fmt::format("format = 1\never_passed = {}\npassed_sources = \"{}\"\nhints_seen = {}\n", everPassed_,
                               passedSources_, hintsSeen_));
}

std::string Progress::sourcesFingerprint() const {
  std::string all;
  for (const Path& source : workspace_.sourcesOf(lab_)) {
    if (is_regular_file(source)) all += readFile(source) + '\0';
  }
  return fingerprintOfText(all);
}

bool Progress::isUntouched() const {
  Path file = workspace_.fileOf(lab_);
  return !exists(file) || fingerprintOfText(readFile(file)) == fingerprintOfText(readFile(lab_.folder / "starter.cu"));
}

Stage Progress::stage() const {
  if (passedSources_ == sourcesFingerprint()) return Stage::passed;
  if (isUntouched()) return Stage::notStarted;
  return passedSources_.empty() ? Stage::started : Stage::changedSincePassing;
}

void Progress::recordPass(const std::string& fingerprint) {
  everPassed_ = true;
  passedSources_ = fingerprint;
  save();
}

void Progress::recordHints(std::size_t seen) {
  hintsSeen_ = std::max(hintsSeen_, seen);
  save();
}

std::optional<Path> Progress::reset() {
  Path file = workspace_.fileOf(lab_);
  std::optional<Path> backup;
  if (!isUntouched()) {
    for (int number = 1; !backup || exists(symlink_status(*backup)); ++number) {
      backup = fmt::format("{}.backup-{}", file.string(), number);
    }
    writeFile(*backup, readFile(file));
  }
  makeFolder(absolute(file).parent_path());
  writeFile(file, readFile(lab_.folder / "starter.cu"));
  passedSources_.clear();
  save();
  return backup;
}

std::optional<std::size_t> nextUnpassed(const Workspace& workspace, const std::vector<Lab>& labs, std::size_t start) {
  for (std::size_t step = 0; step < labs.size(); ++step) {
    std::size_t index = (start + step) % labs.size();
    if (!hasPassed(Progress(workspace, labs[index]).stage())) return index;
  }
  return std::nullopt;
}

Lab labAtHand(const Workspace& workspace) {
  if (std::optional<Lab> lab = workspace.labOfCurrentFolder()) return *lab;
  std::vector<Lab> labs = workspace.labs();
  if (std::optional<std::size_t> next = nextUnpassed(workspace, labs)) return labs[*next];
  throw Error(tr("every lab here has passed, so name the one that you mean"));
}

}  // namespace gpulab::course
