// A file of results from a GPU.
//
//   gpulab hardware results VERSION \n CARD \n DENSITY \n
//   and for each case: KEY \n BYTES_A_VALUE COUNT \n and that many little-endian values
#pragma once

#include <map>

#include "inputs.h"

namespace gpulab::hardware {

// Increase this whenever the layout, or the inputs of an existing case, change.
constexpr int recordingVersion = 1;

struct Recording {
  std::string card;
  int density = 1;
  std::map<std::string, Column> results;  // A case's results, one after the other.
};

// Both throw std::runtime_error.
void writeRecording(const std::string& path, const Recording& recording);
Recording readRecording(const std::string& path);

}  // namespace gpulab::hardware
