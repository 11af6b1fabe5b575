// What `gpulab bench` compares with: the runtime's own copy, moving as many bytes as saxpy does. It gives no answer.
#include <gpu/gpu.h>

#include "lab.h"

void saxpy(float, const float*, float*, size_t n, int) {
  // saxpy moves three floats for each element, and a copy moves two.
  size_t count = n * 3 / 2;
  static gpu::Buffer<float> from, to;  // Allocated while warming up, so that it is not timed.
  if (from.size() != count) {
    from = gpu::Buffer<float>(count);
    to = gpu::Buffer<float>(count);
  }
  GPU_CHECK(gpuMemcpyAsync(to.data(), from.data(), from.bytes(), gpuMemcpyDeviceToDevice));
}
