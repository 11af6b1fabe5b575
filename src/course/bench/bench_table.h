// The figures of a run of benchmarks, as one table.
#pragma once

#include <string>
#include <vector>

#include "course/bench/bench.h"

namespace gpulab::course {

struct BenchTable {
  struct Column {
    std::string heading;
    bool isNumber = false;
  };

  std::vector<Column> columns;
  // One row for each benchmark. Only a file's first row names the lab and the file.
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> remarks;  // What failed or was skipped, and the notes.
};

BenchTable benchTable(const BenchResults& results);

std::string asText(const BenchTable& table);
std::string asMarkdown(const BenchTable& table);

std::string benchTitle(const Target& target);
// In FLOP/s for work with many operations for each byte, and otherwise in bytes.
std::string rateOf(const Measurement& measurement);
// Tells an estimate from a measured time. See OtherVersion::measuredOn.
std::string sourceOfTime(const std::string& measuredOn);
std::string howItWasTimed(const Comparison& comparison);

}  // namespace gpulab::course
