#include "course/catalogue/libraries.h"

#include <algorithm>

namespace gpulab::course {

std::optional<std::string> forbiddenLibraryIn(const std::string& dependencies,
                                              const std::vector<std::string>& allowed) {
  auto isUsed = [&](const std::string& library) {
    for (const char* folder : {"/include/", "/cccl/"}) {
      for (const char* ending : {"/", ".h", "_api.h", "_kernel.h", "Dn.h"}) {
        if (dependencies.find(folder + library + ending) != std::string::npos) return true;
      }
    }
    return false;
  };
  // CUB and Thrust include each other, as their AMD counterparts do.
  // So if the file uses an allowed library, accept all.
  if (std::ranges::any_of(allowed, isUsed)) return std::nullopt;
  auto used = std::ranges::find_if(vendorLibraries, isUsed);
  if (used == vendorLibraries.end()) return std::nullopt;
  return *used;
}

}  // namespace gpulab::course
