// Zips that gpulab writes. Each holds a checksum of its files, the seal, so a later run can tell that nobody has
// changed the zip before it replaces it.
#pragma once

#include <map>
#include <set>
#include <string>

#include "base/system/files.h"

namespace gpulab::classroom {

// By their UTF-8 names. A file that starts with "#!" is made executable.
using ZipFiles = std::map<std::string, std::string>;

// Without a seal.
std::string zipBytes(const ZipFiles& files, const std::set<std::string>& readOnly = {});

// Adds what is under `folder`, with `prefix` before each name.
void addFolder(ZipFiles& files, const Path& folder, const Path& prefix);

class OwnZip {
 public:
  // Throws Error if there is a file already, unless it is an unchanged zip that was written for the same `purpose`.
  // The seal goes in `top`/.gpulab/ within the zip.
  OwnZip(Path file, std::string purpose, const Path& top = "");

  const Path& file() const { return file_; }

  // That file is unzipped as read-only.
  void protect(const Path& name) { readOnly_.insert(name); }

  // Writes all of the zip or nothing. Only its owner may read a secret one.
  void write(ZipFiles files, bool isSecret = false) const;

 private:
  std::string sealOf(const ZipFiles& files) const;
  bool isAsWritten() const;

  Path file_;
  std::string purpose_, sealName_;
  std::set<std::string> readOnly_;
};

}  // namespace gpulab::classroom
