// libFuzzer's entry. FUZZ_TARGET is runAsPtx or serveAsProgram. With GPULAB_SEED_FOLDER set, it first writes the sample
// sessions there.
#include <cstdlib>

#include "base/system/files.h"
#include "sim/fuzz/targets.h"

// NOLINTBEGIN(readability-identifier-naming): the names are libFuzzer's.
extern "C" int LLVMFuzzerInitialize(int*, char***) {
  setenv("GPULAB_CLANG", "/nonexistent", 1);  // No input may start a compiler.
  const char* folder = std::getenv("GPULAB_SEED_FOLDER");
  int number = 0;
  for (const std::string& session : folder != nullptr ? sampleSessions() : std::vector<std::string>()) {
    gpulab::writeFile(gpulab::Path(folder) / std::to_string(number++), session);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t count) {
  FUZZ_TARGET({bytes, count});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
