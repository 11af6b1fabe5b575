// A file that a student sent, and functions that classify files by name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source/includes.h"
#include "base/system/files.h"

namespace gpulab::classroom {

struct Upload {
  std::string name{};     // UTF-8, with slashes. It is only shown and compared, and never used as a path to write.
  Path stored{};          // Where its bytes are. Empty unless it is source code or an archive.
  std::string refusal{};  // Why it was not read, if it was refused.
  std::int64_t modified = 0;
  std::uint64_t attachment = 0;  // Canvas's number for the upload, which grows with time.
  Path document{};               // Where its bytes are, if it is written work for the teacher to read.

  bool isFolder() const { return name.ends_with('/'); }
};

bool isArchiveName(std::string_view name);
bool isProgramName(std::string_view name);   // It could be the answer to a lab.
bool isDocumentName(std::string_view name);  // It could have answers to written questions.

std::vector<std::string> partsOf(std::string_view name);
std::string baseNameOf(std::string_view name);

// Removes the folders and extensions: "old/work.tar.gz" gives "work".
std::string stemOf(std::string_view name);

// Removes the suffix that a site or a browser adds to a repeated upload. "util-1.h", "util (2).h" and "util-<UUID>.h"
// all give "util.h". Canvas uses a UUID from the eighth upload on.
std::string withoutRepeatMark(const std::string& name);

// Text made safe as a part of a file's name, on any system.
std::string asFileName(const std::string& text);

// If a part of the path was made by a tool, such as __MACOSX or .git, returns the path up to and including that part.
std::optional<std::string> toolGeneratedPrefix(std::string_view name);

}  // namespace gpulab::classroom
