// Measures the most that a GPU can do.
#pragma once

#include "course/toolchain/compiler.h"

namespace gpulab::course {

// Each is zero if it could not be measured.
struct Peaks {
  double bytesPerSecond = 0;
  double flopsPerSecond = 0;  // Of FP32 multiply-adds.
};

class PeakMeter {
 public:
  explicit PeakMeter(const Target& target) : compiler_(target, scratch_, nullptr) {}

  void build();

  // Another program may be using the GPU, so each call can only raise the peaks.
  void measure();

  const Peaks& peaks() const { return peaks_; }

 private:
  ScratchFolder scratch_;
  Compiler compiler_;
  std::optional<Path> program_;
  Peaks peaks_;
};

}  // namespace gpulab::course
