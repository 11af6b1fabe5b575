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

// The child stays in our process group, so that whoever limits or stops us does the same to it.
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
  Flags headerFlags() const;

  // The command of a pass, but for the source, the output and the user's flags.
  Flags command(ClangPass pass, bool withPrecompiledHeader) const;
  // The command that finishes a device pass which was stopped at LLVM's intermediate code.
  Flags commandForIntermediateCode(ClangPass pass) const;

  // Without them everything works, at half the speed.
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
