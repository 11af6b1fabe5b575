// What the program's own clocks show: the time of its host code, and of its calls and waits on the simulated GPU. The
// time that the simulator itself takes is left out.
#pragma once

#include <functional>

namespace gpulab::sim {

// While one of these exists, the simulator is at work and the program's clocks stand still.
class SimulatorAtWork {
 public:
  SimulatorAtWork();
  SimulatorAtWork(const SimulatorAtWork&) = delete;
  SimulatorAtWork& operator=(const SimulatorAtWork&) = delete;
  ~SimulatorAtWork();

  static bool isOnThisThread();
};

// The clocks are the system's until this is called. `onFirstEstimate` runs when the program first reads a clock after a
// wait for the GPU, and `onRead` whenever it reads one.
void startHostClocks(std::function<void()> onFirstEstimate, std::function<void()> onRead);

// The device's idea of the host's time has advanced by this much. If the host has waited for the GPU, then the host's
// real work since the GPU became busy has made that wait shorter.
void advanceHostClocks(double seconds, bool hasWaited, bool isGpuBusy);

}  // namespace gpulab::sim
