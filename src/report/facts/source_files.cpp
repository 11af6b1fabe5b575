#include "report/facts/source_files.h"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "base/language/language.h"
#include "base/text/unicode.h"
#include "base/text/wording.h"

namespace gpulab::report {
namespace fs = std::filesystem;

void SourceFiles::add(const std::string& file, std::string_view bytes) {
  std::vector<std::string>& lines = files_[file];
  lines.clear();
  const std::string text = decodeSource(bytes);
  for (const std::string_view line : splitLines(text)) lines.push_back(printable(line));
}

void SourceFiles::addGenerated(const std::map<std::string, std::string>& files) {
  for (const auto& [file, text] : files) {
    if (file.starts_with("rtc-")) add(file, text);
  }
}

bool SourceFiles::mayRead(const fs::path& file) const {
  constexpr std::uintmax_t largestSource = 16 << 20;
  std::error_code error;
  if (!fs::is_regular_file(file, error) || fs::file_size(file, error) > largestSource) return false;
  if (!allowed_) return true;
  const fs::path real = fs::canonical(file, error);
  return std::any_of(allowed_->begin(), allowed_->end(), [&](const fs::path& place) {
    const fs::path root = fs::canonical(place, error);
    return !error && std::mismatch(root.begin(), root.end(), real.begin(), real.end()).first == root.end();
  });
}

const std::vector<std::string>& SourceFiles::lines(const std::string& file) {
  if (!files_.contains(file)) {
    std::ostringstream bytes;
    if (mayRead(file)) bytes << std::ifstream(file, std::ios::binary).rdbuf();
    add(file, bytes.str());
  }
  return files_[file];
}

std::optional<std::string> SourceFiles::line(const std::string& file, int number) {
  const std::vector<std::string>& all = lines(file);
  if (number < 1 || static_cast<std::size_t>(number) > all.size()) return std::nullopt;
  return all[static_cast<std::size_t>(number) - 1];
}

std::string displayPath(const std::string& file) {
  if (file.empty()) return tr("(unknown file)");
  std::error_code error;
  const fs::path path = fs::path(file).lexically_normal();
  const fs::path relative = path.lexically_relative(fs::current_path(error));
  const bool shorter = !relative.empty() && relative.native().size() < path.native().size();
  return printable(shorter ? relative.native() : path.native());
}

std::string displayPlace(const std::string& file, int line) {
  return line > 0 ? displayPath(file) + ':' + std::to_string(line) : displayPath(file);
}

}  // namespace gpulab::report
