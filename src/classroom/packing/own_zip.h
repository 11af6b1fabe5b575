// Zips that gpulab writes. Each has a seal, by which a later run knows that replacing it loses nothing of anyone's.
#pragma once

#include <map>
#include <string>

#include "base/system/files.h"

namespace gpulab::classroom {

// By their UTF-8 names. A file that starts with "#!" is made executable.
using ZipFiles = std::map<std::string, std::string>;

// Without a seal.
std::string zipBytes(const ZipFiles& files);

// Adds what is under `folder`, with `prefix` before each name.
void addFolder(ZipFiles& files, const Path& folder, const Path& prefix);

class OwnZip {
 public:
  // Throws Error if there is a file already, unless it is an unchanged zip that was written for the same `purpose`.
  // The seal goes in `top`/.gpulab/ within the zip.
  OwnZip(Path file, std::string purpose, const Path& top = "");

  const Path& file() const { return file_; }

  // Whole or not at all. A secret one is for its owner's eyes alone.
  void write(ZipFiles files, bool isSecret = false) const;

 private:
  std::string sealOf(const ZipFiles& files) const;
  bool isAsWritten() const;

  Path file_;
  std::string purpose_, sealName_;
};

}  // namespace gpulab::classroom
