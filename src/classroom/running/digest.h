// Digests of all that a result depends on. They are SHA-256, so nobody can craft a file that gets another's result.
#pragma once

#include <nettle/sha2.h>

#include <string>
#include <vector>

#include "course/catalogue/catalogue.h"

namespace gpulab::classroom {

class Digest {
 public:
  Digest() { sha256_init(&context_); }

  // Also hashes the length, so that "ab" + "c" differs from "a" + "bc".
  void add(std::string_view piece);
  void addFile(const Path& folder, const Path& name);

  std::string finish();

 private:
  sha256_ctx context_{};
};

// Returns sorted paths, relative to the folder. It skips links, and names that start with a dot.
std::vector<Path> plainFilesIn(const Path& folder);

// Ignores the handouts, and also the lab's .cu files unless a time is compared with theirs. Builds an outside lab's
// judge if needed.
std::string digestOfLab(const course::Lab& lab, bool timed);

std::string digestOfGpulab(const Path& prefix);

}  // namespace gpulab::classroom
