#include <gpu/gpu.h>

__global__ void squareKernel(int* value) { *value *= *value; }

int main() {
  int value = 12;
  gpu::Buffer<int> onDevice(&value, 1);
  squareKernel<<<1, 1>>>(onDevice.data());
  onDevice.copyTo(&value);
  printf("%d\n", value);
}
