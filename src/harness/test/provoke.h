// Calls in which the GPU's runtime is meant to report an error, for labs about handling one.
#pragma once

namespace gpulab::harness {

enum class Failure {
  allocation,  // The function must not leave the error behind,
  launch,      // nor this one.
  kernel,      // An illegal address. The device is lost with it, so no array comes back.
};

// Says that the next CALL provokes this failure, which is then no fault of the student's. In the simulator a launch or
// a kernel must really fail. Returns false, and tells the student why, where the test must leave that CALL out.
[[nodiscard]] bool provoke(Failure failure);

}  // namespace gpulab::harness
