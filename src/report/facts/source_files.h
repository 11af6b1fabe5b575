#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gpulab::report {

// The source text that findings and profiles quote, read once and made printable.
class SourceFiles {
 public:
  SourceFiles() = default;

  // Reads only within these files and folders. For a program that is not trusted, which could name any file.
  explicit SourceFiles(std::vector<std::filesystem::path> allowed) : allowed_(std::move(allowed)) {}

  // Supplies a file's bytes, in place of what is on the disk.
  void add(const std::string& file, std::string_view bytes);

  // Adds a report's sources(). It accepts only names that start with "rtc-", so a program cannot replace a real file.
  void addGenerated(const std::map<std::string, std::string>& files);

  // Empty if the file cannot be read.
  const std::vector<std::string>& lines(const std::string& file);
  std::optional<std::string> line(const std::string& file, int number);

 private:
  bool mayRead(const std::filesystem::path& file) const;

  std::optional<std::vector<std::filesystem::path>> allowed_;
  std::map<std::string, std::vector<std::string>> files_;
};

// Printable, and relative to the current folder where that is shorter.
std::string displayPath(const std::string& file);

// "sum.cu:12", or as much of it as is known.
std::string displayPlace(const std::string& file, int line);

}  // namespace gpulab::report
