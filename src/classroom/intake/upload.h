// A file as it came from a student, and what its name says it is.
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
  std::string name{};     // UTF-8, with slashes. Only ever shown and compared: no file is written by this name.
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

// Without its folders and extensions: "work" for "old/work.tar.gz".
std::string stemOf(std::string_view name);

// Without the mark that a site or a browser gives a repeated upload: "util.h" for "util-1.h", "util (2).h" and, from
// Canvas's eighth upload on, "util-<UUID>.h".
std::string withoutRepeatMark(const std::string& name);

// Text made safe as a part of a file's name, on any system.
std::string asFileName(const std::string& text);

// The start of the name, up to the part that a system or an editor made, such as __MACOSX or .git.
std::optional<std::string> clutterIn(std::string_view name);

}  // namespace gpulab::classroom
