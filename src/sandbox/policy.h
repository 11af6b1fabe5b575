// The arguments of the sandbox program: `sandbox KEY=VALUE... -- COMMAND...`.
// Writer and reader come from the same build.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "sandbox/settings.h"

namespace gpulab::sandbox {

struct Policy {
  std::string mode{};
  uid_t user = 0;  // The user to switch to. Zero means no change.
  gid_t group = 0;
  // A file's nearest ancestor in these two lists decides whether it is readable. If it has none, it is hidden.
  std::vector<std::string> readable{};
  std::vector<std::string> hidden{};
  std::string writable{};  // One folder, where the command also starts.
  std::vector<std::string> devices{};
  std::vector<std::string> environment{};  // The whole environment: NAME=VALUE, or NAME to pass on our value.
  int keptDescriptors = 3;                 // The command inherits the descriptors below this number.
  SandboxLimits limits{};
  bool sharesMemoryLimit = false;  // With the sandboxes that have the same parent process.
  std::string log{};               // The sandbox adds a line here when it stops the command: see `stop`.
  std::string program{};           // The sandbox program, where the user can reach it.
  std::vector<std::string> command{};
};

std::vector<std::string> toArguments(const Policy& policy);
Policy parsePolicy(const std::vector<std::string>& arguments);

// The lines of the log.
namespace stop {
inline constexpr const char* memory = "memory";
inline constexpr const char* written = "written";
inline constexpr const char* files = "files";
inline constexpr const char* threads = "threads";
inline constexpr const char* fault = "fault: ";  // The cause follows on the same line.
}  // namespace stop

// Also true if the paths are equal. It compares only the names, and does not access the file system.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace gpulab::sandbox
