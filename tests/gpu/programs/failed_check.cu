// Exits with 1 and prints: failed_check.cu:6: gpuSetDevice\(999\) failed with (cuda|hip)ErrorInvalidDevice: .
#include <gpu/gpu.h>

int main() {
  GPU_CHECK(gpuSetDevice(0));
  GPU_CHECK(gpuSetDevice(999));
}
