#include "classroom/intake/upload.h"

#include <algorithm>
#include <regex>

#include "base/text/unicode.h"
#include "base/text/words.h"

namespace gpulab::classroom {
namespace {

bool endsWithAny(std::string_view name, std::initializer_list<std::string_view> endings) {
  std::string lower = lowerCase(name);
  return std::ranges::any_of(endings, [&](std::string_view ending) { return lower.ends_with(ending); });
}

}  // namespace

bool isArchiveName(std::string_view name) {
  return endsWithAny(name, {".zip", ".tar", ".tgz", ".gz", ".bz2", ".tbz2", ".xz", ".txz", ".zst", ".7z", ".rar"});
}

// Notepad adds .txt, and some sites take no other files. A backup may be all that a student has sent.
bool isProgramName(std::string_view name) {
  return endsWithAny(
      name, {".cu", ".hip", ".cpp", ".cc", ".cxx", ".c", ".cuda", ".cu.txt", ".cu~", ".cu.bak", ".cu.old", ".cu.orig"});
}

bool isDocumentName(std::string_view name) {
  return !isProgramName(name) &&
         endsWithAny(name, {".md", ".txt", ".pdf", ".docx", ".doc", ".odt", ".rtf", ".tex", ".html", ".htm", ".ipynb",
                            ".csv", ".xlsx", ".pptx", ".gif", ".png", ".jpg", ".jpeg"});
}

std::vector<std::string> partsOf(std::string_view name) {
  std::vector<std::string> parts;
  while (!name.empty()) {
    std::string_view part = name.substr(0, name.find('/'));
    if (!part.empty() && part != ".") parts.emplace_back(part);
    name.remove_prefix(std::min(part.size() + 1, name.size()));
  }
  return parts;
}

std::string baseNameOf(std::string_view name) { return std::string(name.substr(name.rfind('/') + 1)); }

std::string stemOf(std::string_view name) {
  Path stem = Path(baseNameOf(name)).stem();
  return endsWithAny(stem.native(), {".tar", ".cu"}) ? stem.stem() : stem;
}

std::string withoutRepeatMark(const std::string& name) {
  static const std::regex mark(R"((?:-\d\d?| ?\(\d\d?\)|-[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})+(?=\.|$))",
                               std::regex::icase);
  return std::regex_replace(name, mark, "");
}

std::string asFileName(const std::string& text) {
  constexpr size_t mostColumns = 50;
  std::string name;
  for (unsigned char byte : clipped(text, mostColumns).substr(0, 3 * mostColumns)) {
    bool isSafe = byte >= 0x80 || std::isalnum(byte) != 0 || (byte == '-' && !name.empty());
    if (isSafe || !name.ends_with('_')) name += isSafe ? static_cast<char>(byte) : '_';
  }
  if (name.size() > 1 && name.ends_with('_')) name.pop_back();
  return name.empty() ? "_" : withValidUtf8(name);
}

std::optional<std::string> toolGeneratedPrefix(std::string_view name) {
  static const std::vector<std::string> known = {"__macosx",    "thumbs.db",    "desktop.ini",  "cmakefiles",
                                                 "__pycache__", "node_modules", "site-packages"};
  std::string start;
  for (const std::string& part : partsOf(name)) {
    start += (start.empty() ? "" : "/") + part;
    if ((part.starts_with('.') && part != "..") || std::ranges::count(known, lowerCase(part)) > 0) return start;
  }
  return std::nullopt;
}

}  // namespace gpulab::classroom
