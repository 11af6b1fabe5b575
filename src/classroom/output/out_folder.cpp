#include "classroom/output/out_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cstring>

#include "base/language/language.h"
#include "base/system/error.h"
#include "base/toml/toml_table.h"
#include "classroom/lms/sheet.h"

namespace gpulab::classroom {
namespace {

// The grades come last, so that a stopped run never leaves grades without their feedback.
constexpr const char* publishedNames[] = {"graded",    "jplag",         "feedback",      "feedback-upload.zip",
                                          "files.csv", "overview.html", "gradebook.csv", "grades.csv"};

bool isWithin(const Path& inner, const Path& outer) {
  Path relative = weakly_canonical(absolute(inner)).lexically_relative(weakly_canonical(absolute(outer)));
  return *relative.begin() != "..";
}

void requireOursToReplace(const Path& folder, const std::vector<Path>& inputs) {
  for (const Path& input : inputs) {
    if (isWithin(folder, input)) throw Error(tr("--out lies in {}; choose a folder outside it", input.string()));
  }
  for (const char* name : publishedNames) {
    bool isInput = std::ranges::any_of(inputs, [&](const Path& input) { return isWithin(input, folder / name); });
    if (isInput || (exists(symlink_status(folder / name)) && !exists(folder / ".gpulab/grades.toml"))) {
      throw Error(
          tr("grading would replace {}; move it, or choose another folder for --out", (folder / name).string()));
    }
  }
}

}  // namespace

OutFolder::OutFolder(const Path& folder, const std::vector<Path>& inputs) : folder_(absolute(folder)) {
  requireOursToReplace(folder_, inputs);
  std::error_code error;
  create_directories(folder_ / ".gpulab", error);
  if (error) throw Error(tr("cannot make the folder {}: {}", folder.string(), error.message()));
  lock_ = Descriptor(open((folder_ / ".gpulab/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error(tr("another `gpulab grade` is writing to {}; wait for it to end", folder.string()));
  }
  remove_all(scratch());  // Do this first, because a full disk may have stopped the last run.
  Path marker = folder_ / ".gpulab/grades.toml";
  if (!exists(marker)) writeFile(marker, "# `gpulab grade` writes the folder above this one.\nformat = 1\n");
  TomlTable::load(marker);
  files_.open(draft("files.csv"), std::ios::binary);
  files_ << "\uFEFF" << csvLine({"student", "file", "use"});
}

Path OutFolder::draft(const Path& name) const {
  Path path = scratch() / "draft" / name;
  create_directories(path.parent_path());
  return path;
}

void OutFolder::listFiles(const std::string& student, const std::vector<FileUse>& files) {
  for (const FileUse& file : files) files_ << csvLine({student, file.name, file.use});
  if (!files_.flush()) throw Error(tr("cannot write {}: {}", draft("files.csv").string(), strerror(errno)));
}

void OutFolder::publish() {
  files_.close();
  for (const char* name : publishedNames) {
    Path old = folder_ / name, fresh = draft(name);
    // A teacher may have typed grades into these.
    bool mayBeEdited = old.filename().string().starts_with("grade") && is_regular_file(old);
    if (mayBeEdited && (!exists(fresh) || readFile(old) != readFile(fresh))) {
      Path kept;
      for (int n = 1; exists(kept = folder_ / "earlier" / fmt::format("{}-{}", n, name));) ++n;
      create_directories(kept.parent_path());
      rename(old, kept);
    }
    if (!is_regular_file(fresh)) remove_all(old);
    if (exists(fresh)) rename(fresh, old);
  }
  remove_all(scratch());
}

}  // namespace gpulab::classroom
