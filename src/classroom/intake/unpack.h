// Lists a folder or an archive, and stores the files that grading may need under generated names.
#pragma once

#include "classroom/intake/upload.h"

namespace gpulab::classroom {

struct IntakeLimits {
  std::uint64_t sourceBytes = 1 << 20;      // For one file.
  std::uint64_t allSourceBytes = 32 << 20;  // For one student.
  std::uint64_t unpackedBytes = 1 << 30;    // This and `entries` apply to all of a student's archives together.
  std::uint64_t entries = 50'000;
  int depth = 4;                           // Archives within archives.
  std::uint64_t documentBytes = 64 << 20;  // For one document. A larger one is listed, but not copied.
  std::uint64_t downloadBytes = std::uint64_t{64} << 30;
  std::uint64_t downloadEntries = 1'000'000;
};

class Unpacker {
 public:
  // Makes the folder, and removes it at the end.
  Unpacker(Path folder, IntakeLimits limits);
  Unpacker(const Unpacker&) = delete;
  Unpacker& operator=(const Unpacker&) = delete;
  ~Unpacker();

  // Opens a whole class's folder or archive. A bad entry does not affect the others. Throws Error if the folder or
  // archive itself cannot be read.
  std::vector<Upload> openDownload(const Path& source);

  // Returns one student's files, with each archive replaced by its contents. One bad entry refuses its whole archive.
  std::vector<Upload> openArchives(const std::vector<Upload>& uploads);

 private:
  struct Allowance;
  class Archive;

  std::vector<Upload> listFolder(const Path& folder) const;
  std::vector<Upload> unpack(const Path& file, Allowance& allowance, bool refuseWhole);
  void expand(const Upload& upload, int depth, Allowance& allowance, std::vector<Upload>& opened);
  std::string refusalOfSize(const std::string& name, std::uint64_t bytes) const;

  Path folder_;
  IntakeLimits limits_;
  std::uint64_t storedCount_ = 0;
};

}  // namespace gpulab::classroom
