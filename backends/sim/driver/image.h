// The device code of one source file, as the compiler leaves it and the simulator loads it.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace gpulab::sim {

// A constant index that the compiler saw to be outside its array.
struct KnownOverrun {
  std::string file;
  std::uint32_t line = 0;
  std::string array;
  std::int64_t index = 0;

  auto fields() { return std::tie(file, line, array, index); }
};

// What NVIDIA's assembler gives each thread of a kernel.
struct KernelResources {
  std::string kernel;  // As nvcc mangles it.
  int registers = 0;
  int stackBytes = 0;
  int spillBytes = 0;

  auto fields() { return std::tie(kernel, registers, stackBytes, spillBytes); }
};

// Overruns and resources are separate fields and not text in the PTX, because inline assembly could forge such text.
struct DeviceImage {
  std::string checkedPtx{};    // At -O0, with debug information.
  std::string optimizedPtx{};  // At -O2. Empty unless counters were asked for.
  std::vector<KnownOverrun> overruns{};
  std::vector<KernelResources> resources{};
  // If the code uses warpSize, `optimizedPtx` is for 32 lanes, and this is for 64.
  std::string optimizedPtxForWideWarps{};

  [[nodiscard]] const std::string& optimizedPtxFor(int warpSize) const {
    return warpSize == 64 && !optimizedPtxForWideWarps.empty() ? optimizedPtxForWideWarps : optimizedPtx;
  }

  auto fields() { return std::tie(checkedPtx, optimizedPtx, overruns, resources, optimizedPtxForWideWarps); }
};

// The bytes of a file, or of the data in an object. They start with their own length.
std::string packImage(const DeviceImage& image);
// Throws MalformedMessage if the bytes are not an image in this version's format.
DeviceImage unpackImage(const char* packed);

}  // namespace gpulab::sim
