// The line on the terminal that shows how far a slow kernel has come.
#pragma once

#include "base/system/process.h"
#include "observers/progress_watcher.h"

namespace gpulab::sim {

class ProgressLine {
 public:
  // It stays silent unless standard error is a terminal.
  explicit ProgressLine(bool isWanted);

  // These enclose each time that the host waits for the device.
  void resume() { resumedAt_ = Clock::now(); }
  void pause();

  void show(const PassProgress& pass);
  // Call this before anything else is written.
  void clear();

 private:
  bool isOn_;
  bool isVisible_ = false;
  Clock::duration waitedBefore_{};
  Clock::time_point resumedAt_, drawnAt_;
};

}  // namespace gpulab::sim
