#include "course/workspace/record_file.h"

#include <fstream>
#include <regex>

#include "base/system/error.h"

namespace gpulab::course {
namespace {

bool isOfNewerFormat(const Path& file) {
  constexpr size_t longestFirstLine = 40;
  static const std::regex newer(R"(^format = ([2-9]|[1-9]\d))");
  std::string line;
  std::getline(std::ifstream(file), line);
  return std::regex_search(line.substr(0, longestFirstLine), newer);
}

}  // namespace

void RecordFile::read(const std::function<void(const TomlTable&)>& use) {
  try {
    if (exists(file_)) use(TomlTable::load(file_));
  } catch (const std::runtime_error& error) {
    problem_ = error.what();
  }
}

void RecordFile::save(std::string_view text) {
  try {
    if (!problem_.empty()) {
      if (isOfNewerFormat(file_)) throw Error(tr("a newer gpulab wrote {}, so it is left as it is", file_.string()));
      rename(file_, unusedBackupName(file_));
      problem_.clear();
    }
    makeFolder(file_.parent_path());
    writeFile(file_, text);
  } catch (const std::filesystem::filesystem_error& error) {
    throw Error(tr("cannot write {}: {}", file_.string(), error.code().message()));
  }
}

Path unusedBackupName(const Path& file) {
  for (int number = 1;; ++number) {
    Path backup = fmt::format("{}.backup-{}", file.string(), number);
    if (!exists(symlink_status(backup))) return backup;
  }
}

}  // namespace gpulab::course
