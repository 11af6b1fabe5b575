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

  // Where one piece ends and the next begins is part of the digest.
  void add(std::string_view piece);
  void addFile(const Path& folder, const Path& name);

  std::string finish();

 private:
  sha256_ctx context_{};
};

// Relative to the folder, and sorted. Links, and names that start with a dot, are left out.
std::vector<Path> plainFilesIn(const Path& folder);

// Leaves out the handouts and, unless it is for timing, the solutions. Builds an outside lab's judge if need be.
std::string digestOfLab(const course::Lab& lab, bool timed);

std::string digestOfGpulab(const Path& prefix);

}  // namespace gpulab::classroom
