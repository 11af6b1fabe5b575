// Calls in which the GPU's runtime is meant to report an error, for labs about handling one.
#pragma once

namespace gpulab::harness {

enum class Failure {
  allocation,  // The function must clear the error before it returns.
  launch,      // The function must clear this error too.
  kernel,      // An illegal address. The error is sticky, so no array is read back.
};

// Declares that the next CALL is expected to cause this failure, so it does not count against the student. In the
// simulator, a launch or a kernel must really fail. If the test must skip that CALL here, this returns false and tells
// the student why.
[[nodiscard]] bool provoke(Failure failure);

}  // namespace gpulab::harness
