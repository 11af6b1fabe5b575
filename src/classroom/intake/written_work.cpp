#include "classroom/intake/written_work.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text/words.h"

namespace gpulab::classroom {
namespace {

// A student may send the whole workspace.
bool isFromHandout(const std::string& name, const std::vector<std::string>& labNames) {
  static const std::vector<std::string> known = {"ASSIGNMENT.md", "compile_flags.txt", "CMakeLists.txt",
                                                 "CMakeCache.txt"};
  std::vector<std::string> parts = partsOf(name);
  bool isInLabsFolder = parts.size() > 1 && std::ranges::count(labNames, parts[parts.size() - 2]) > 0;
  return std::ranges::count(known, parts.back()) > 0 || (isInLabsFolder && parts.back().starts_with("README."));
}

}  // namespace

std::map<const Upload*, std::string> copyWrittenWork(const std::vector<Upload>& uploads,
                                                     const std::vector<std::string>& labNames, const Path& folder) {
  constexpr size_t mostFiles = 100;
  std::map<const Upload*, std::string> copies;
  std::set<std::string> taken;
  for (const Upload& upload : uploads) {
    if (upload.document.empty() || isFromHandout(upload.name, labNames) || copies.size() == mostFiles) continue;
    std::string suffix = lowerCase(upload.name.substr(upload.name.rfind('.'))), bytes = readFile(upload.document);
    if (suffix.starts_with(".htm")) suffix += ".txt";  // A student's page must not run in the teacher's browser.
    if (suffix == ".md" || suffix.ends_with(".txt")) {
      // A browser shows a text file as UTF-8 only if it has a byte order mark.
      if (std::optional<DecodedText> text = decodeText(bytes)) bytes = withMarkIfNeeded(text->utf8);
    }
    std::string stem = asFileName(stemOf(upload.name)), name = stem + suffix;
    for (int n = 2; !taken.insert(lowerCase(name)).second; ++n) name = fmt::format("{}-{}{}", stem, n, suffix);
    makeFolder(folder);
    writeFile(folder / name, bytes);
    copies[&upload] = name;
  }
  return copies;
}

}  // namespace gpulab::classroom
