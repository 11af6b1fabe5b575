// What `gpulab bench` compares with: the runtime's own copy, which moves the same bytes. It gives no answer.
#include <gpu/gpu.h>

#include "lab.h"

void softmax(const float* in, float* out, int rows, int columns) {
  GPU_CHECK(gpuMemcpyAsync(out, in, sizeof(float) * rows * columns, gpuMemcpyDeviceToDevice));
}
