// expect: device-pointer-on-host
// The fault happens inside the C library, and the line to show is the call.
#include <cstring>

int main(int count, char**) {
  char text[256] = "data", *onDevice;
  cudaMalloc(&onDevice, sizeof text);
  std::memcpy(onDevice, text, count * sizeof text);  // <-- here
}
