// Finds clang, and says how to run it for each of its passes over a .cu file.
#pragma once

#include <string>
#include <vector>

#include "base/system/files.h"
#include "base/system/process.h"

namespace gpulab::sim {

using Flags = std::vector<std::string>;

inline Flags operator+(Flags first, const Flags& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

enum class ClangPass : std::uint8_t { checked, optimized, host };

// The child stays in this process group, so that a limit or a signal for the group applies to it too.
Finished runTool(const Flags& command, const Environment& environment = {});

class Toolchain {
 public:
  // `folder` is lib/gpulab/sim. Throws Error if there is no clang that can write PTX.
  explicit Toolchain(const Path& folder);

  const Path& folder() const { return folder_; }
  const Path& clang() const { return clang_; }
  // The `compile` script of the NVIDIA backend, which finds and runs nvcc.
  Path nvidiaScript() const { return folder_.parent_path() / "cuda/compile"; }

  // What makes clang read CUDA with the simulator's headers.
  static Flags languageFlags();
  static Flags hostInstrumentationFlags();
  Flags headerFlags() const;

  // The command line of a pass, without the source, the output and the user's flags.
  Flags command(ClangPass pass, bool withPrecompiledHeader) const;
  // The command line that compiles the LLVM IR of a device pass to PTX.
  Flags commandForIntermediateCode(ClangPass pass) const;

  // Compiling also works without precompiled headers, but takes about twice as long.
  bool hasPrecompiledHeaders() const { return hasPrecompiledHeaders_; }
  void precompileHeaders() const;

 private:
  Path precompiledFolder() const { return folder_ / "precompiled"; }
  Path precompiledHeader(ClangPass pass) const;
  std::string stampFor(const Path& clang) const;

  Path folder_;
  Path clang_;
  bool hasPrecompiledHeaders_ = false;
};

}  // namespace gpulab::sim
