// Lists a folder or an archive, and stores the files that grading may need under names of our own.
#pragma once

#include "classroom/intake/upload.h"

namespace gpulab::classroom {

struct IntakeLimits {
  std::uint64_t sourceBytes = 1 << 20;      // Of one file.
  std::uint64_t allSourceBytes = 32 << 20;  // Of one student.
  std::uint64_t unpackedBytes = 1 << 30;    // Of all of a student's archives together, as are the entries.
  std::uint64_t entries = 50'000;
  int depth = 4;                           // Archives within archives.
  std::uint64_t documentBytes = 64 << 20;  // Of one written file. A larger one is listed, but not copied.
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

  // A whole class's folder or archive. A bad entry is refused alone; throws Error if the whole cannot be read.
  std::vector<Upload> openDownload(const Path& source);

  // One student's files, with the contents of each archive in its place. An archive is refused whole.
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
