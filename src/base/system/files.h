#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace gpulab {

using Path = std::filesystem::path;

// These throw Error with the path and the cause.
void requireFile(const Path& file);
std::string readFile(const Path& file);

// Replaces a regular file atomically: it gets all of the text or stays unchanged.
void writeFile(const Path& file, std::string_view text);

// Also creates the parent folders.
void makeFolder(const Path& folder);

// A temporary folder that removes itself.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

  // A path in the folder that was not given out before, and ends with `name`.
  Path newPath(const std::string& name) { return path_ / (std::to_string(count_++) + '-' + name); }

 private:
  Path path_;
  int count_ = 0;
};

}  // namespace gpulab
