#pragma once

#include <string>
#include <vector>

#include "report/facts/kernel_profile.h"
#include "report/facts/source_files.h"

// Counters put into words, for the terminal and the page alike. All text here is printable.
namespace gpulab::report {

struct Fact {
  std::string label;     // "global loads"
  std::string headline;  // "13% coalesced", or "none"
  std::string detail;    // "32 requests, 1,024 sectors (32 a request)"
  bool costly = false;

  bool isAbsent() const;
};

// Every topic, even where nothing was counted.
std::vector<Fact> kernelFacts(const KernelProfile& kernel);

// Only what happened on the line; nothing for plain index arithmetic.
std::vector<Fact> lineFacts(const LineProfile& line, std::uint64_t warpSize);

// The line's source, or why there is none.
std::string codeOf(const LineProfile& line, SourceFiles& sources);

std::string launchSummary(const KernelProfile& kernel);  // "2 launches of 4 blocks of 256 threads"
std::string deviceSummary(const KernelProfile& kernel);  // "a simulated h100, with warps of 32 lanes"

bool isUncoalesced(const LineProfile& line);
bool hasManyConflicts(const LineProfile& line);
bool divergesOften(const LineProfile& line);
bool usesLocalArrays(const LineProfile& line);

struct Term {
  std::string word;
  std::string meaning;
};
std::vector<Term> profileTerms();

}  // namespace gpulab::report
