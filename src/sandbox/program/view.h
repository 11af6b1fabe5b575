// The policy's view of the file system, with links resolved and redundant entries removed.
#pragma once

#include <filesystem>
#include <map>

#include "sandbox/policy.h"

namespace gpulab::sandbox {

struct FileView {
  // The places where files start (true) or stop being readable. A folder comes before what is in it.
  std::map<std::filesystem::path, bool> borders;
  // Readable paths, such as /bin, that lead elsewhere by a link which is not itself in a readable folder.
  std::map<std::filesystem::path, std::filesystem::path> links;
};

FileView viewOf(const Policy& policy);

}  // namespace gpulab::sandbox
