// Files as teachers and students make them.
#pragma once

#include <string>
#include <vector>

#include "classroom/model/assignment.h"
#include "cli/desk.h"

struct Member {
  std::string name;
  std::string bytes{};
  std::string linkTo{};
};

// A zip's names are stored as they are, with no mark of their encoding, as Windows stores them.
std::string zipOf(const std::vector<Member>& members);
std::string storedZipOf(const std::vector<Member>& members);  // Not compressed.
std::string tarballOf(const std::vector<Member>& members);

// Writes week.toml with vector-add and transpose, and these lines after them.
gpulab::classroom::Assignment weekWith(const std::string& lines = "");

std::string addFile(const std::string& name, const std::string& replace = "", const std::string& with = "");
std::string transposeFile(const std::string& name, const std::string& replace = "", const std::string& with = "");
