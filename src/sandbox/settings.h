// What a teacher can choose about the sandbox. docs/sandbox.md says what each mode stops.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpulab::sandbox {

// The strongest first. "auto" takes the first that works here, but never "none".
inline const std::vector<std::string> sandboxModes = {"auto", "bubblewrap", "landlock", "user", "none"};

struct SandboxLimits {
  double compileSeconds = 120;                         // Neither limit counts time spent waiting for a CPU.
  double callSeconds = 0;                              // Zero for the same as in `gpulab check`.
  std::uint64_t memoryBytes = std::uint64_t{2} << 30;  // A worker on a GPU gets four times this.
  std::uint64_t writtenBytes = 256 << 20;              // To files and to the output, together.
  int files = 1000;
  int threads = 128;  // The total over all processes.
};

struct SandboxSettings {
  std::string mode = "auto";
  SandboxLimits limits{};
  // Files and folders that no submission may read: the assignment, the submissions, the grades. The labs and their
  // judges are hidden without being named.
  std::vector<std::string> secrets{};
  std::vector<std::string> readable{};  // Folders that the compiler needs, besides the system's and its own.
};

}  // namespace gpulab::sandbox
