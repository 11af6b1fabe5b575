// Zips that gpulab writes. Each holds a checksum of its files, called the seal. A later run replaces the zip only if
// the checksum shows that nobody has changed it.
#pragma once

#include <map>
#include <set>
#include <string>

#include "base/system/files.h"

namespace gpulab::classroom {

// Maps each UTF-8 file name to its contents. A file that starts with "#!" is made executable.
using ZipFiles = std::map<std::string, std::string>;

// Builds a zip that has no seal.
std::string zipBytes(const ZipFiles& files, const std::set<std::string>& readOnly = {});

// Adds what is under `folder`, with `prefix` before each name.
void addFolder(ZipFiles& files, const Path& folder, const Path& prefix);

class OwnZip {
 public:
  // Throws Error if there is a file already, unless it is an unchanged zip that was written for the same `purpose`.
  // The seal goes in `top`/.gpulab/ within the zip.
  OwnZip(Path file, std::string purpose, const Path& top = "");

  const Path& file() const { return file_; }

  // Marks a file in the zip as read-only.
  void protect(const Path& name) { readOnly_.insert(name); }

  // Writes the zip atomically. If `isSecret` is set, only the file's owner can read it.
  void write(ZipFiles files, bool isSecret = false) const;

 private:
  std::string sealOf(const ZipFiles& files) const;
  bool isAsWritten() const;

  Path file_;
  std::string purpose_, sealName_;
  std::set<std::string> readOnly_;
};

}  // namespace gpulab::classroom
