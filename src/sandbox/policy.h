// What the sandbox program is told: `sandbox KEY=VALUE... -- COMMAND...`. Both sides come from one build.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "sandbox/settings.h"

namespace gpulab::sandbox {

struct Policy {
  std::string mode{};
  uid_t user = 0;  // Whom to become. Zero to stay who we are.
  gid_t group = 0;
  // Of a file's ancestors in these two lists, the nearest decides. With none, it is hidden.
  std::vector<std::string> readable{};
  std::vector<std::string> hidden{};
  std::string writable{};  // One folder, where the command also starts.
  std::vector<std::string> devices{};
  std::vector<std::string> environment{};  // All of it: each is NAME=VALUE, or NAME for the value that we get.
  int keptDescriptors = 3;                 // Those below this number.
  SandboxLimits limits{};
  std::string log{};      // Gets a line for each stop that was not the command's own doing: see `stop`.
  std::string program{};  // The sandbox program, where the user can reach it.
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
inline constexpr const char* fault = "fault: ";  // And the cause.
}  // namespace stop

// Also if they are the same. Neither is looked up.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace gpulab::sandbox
