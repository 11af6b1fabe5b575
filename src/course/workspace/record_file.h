// A file with gpulab's own state for a workspace. It holds none of the student's work, so a damaged one is not fatal.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/toml/toml_table.h"

namespace gpulab::course {

class RecordFile {
 public:
  explicit RecordFile(Path file) : file_(std::move(file)) {}

  // Calls `use` with the file's contents, if it exists. If either step fails, problem() says why.
  void read(const std::function<void(const TomlTable&)>& use);
  const std::string& problem() const { return problem_; }

  // A damaged file is kept as a backup. Throws Error if the file cannot be written, or a newer gpulab wrote it.
  void save(std::string_view text);

 private:
  Path file_;
  std::string problem_;
};

// The first of FILE.backup-1, FILE.backup-2 and so on that does not exist.
Path unusedBackupName(const Path& file);

}  // namespace gpulab::course
