#include "course/bench/peaks.h"

#include <algorithm>
#include <sstream>

#include "base/system/installation.h"
#include "course/toolchain/gpu_lock.h"

namespace gpulab::course {

void PeakMeter::build() {
  if (std::optional<Path> object = compiler_.compile({harnessFolder() / "harness/worker/peaks.cu"})) {
    program_ = compiler_.link({*object});
  }
}

void PeakMeter::measure() {
  if (!program_) return;
  const GpuLock alone(true);
  std::istringstream output(runProcess({.command = {*program_}}, secondsFromNow(60)).output);
  Peaks measured;
  output >> measured.bytesPerSecond >> measured.flopsPerSecond;
  peaks_ = {std::max(peaks_.bytesPerSecond, measured.bytesPerSecond),
            std::max(peaks_.flopsPerSecond, measured.flopsPerSecond)};
}

}  // namespace gpulab::course
