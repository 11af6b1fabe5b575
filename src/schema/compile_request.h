// The command line of a backend's `compile` program, and its exit statuses.
//
//   compile object SOURCE OBJECT [-I DIR] [-D NAME[=VALUE]] [-MD -MF FILE] [other compiler flags]
//   compile link PROGRAM OBJECT... [linker flags]
//   compile where      prints the paths of the compilers that it would use, one on each line
//   compile version    prints their versions
//
// It exits with a CompileStatus. The simulator's `object` also takes the options that are marked below.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/system/files.h"
#include "schema/finding.h"

namespace gpulab::report {

enum class CompileStatus : std::uint8_t { done, sourceAtFault, installationAtFault, unsupported };

// Every backend takes these among the other flags, and passes them on in its compiler's spelling. `link` takes the
// first two as well.
constexpr std::string_view openMpFlag = "-fopenmp";
constexpr std::string_view relocatableFlag = "--rdc";
constexpr std::string_view fastMathFlag = "--fast-math";
constexpr std::string_view noFusedMultiplyAddFlag = "-ffp-contract=off";
constexpr std::string_view perThreadStreamsFlag = "--per-thread-streams";

struct ObjectRequest {
  Path source{};
  Path object{};
  std::vector<Path> includeFolders{};
  std::vector<std::string> definitions{};
  Path dependencyFile{};  // Gets the names of the files that the compiler read, as make takes them.
  std::vector<std::string> otherFlags{};

  // Only the simulator takes these options.
  bool counters = false;  // --counters adds the optimised build.
  bool ptxas = false;     // --ptxas asks NVIDIA's assembler, if there is one, for each kernel's registers.
  Path imageFile{};       // --image FILE gets a copy of the device code, for a device in another process.
  Path resultFile{};      // --result FILE gets what the simulator lacks, as lines of a report.
};

struct LinkRequest {
  Path program{};
  std::vector<Path> objects{};
  std::vector<std::string> flags{};
};

// From the word `object` or `link` on.
std::vector<std::string> toArguments(const ObjectRequest& request);
std::vector<std::string> toArguments(const LinkRequest& request);

// From SOURCE on. Nothing if the source, the object or an option's value is missing.
std::optional<ObjectRequest> parseObjectRequest(const std::vector<std::string>& arguments);

// The same path, in a form that no program takes for an option or a file of options.
std::string asArgument(const Path& path);

}  // namespace gpulab::report
