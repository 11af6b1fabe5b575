// expect: device-pointer-on-host
// A write this large goes straight to the operating system, which fails quietly where an instruction would crash.
#include <cstdio>

int main() {
  char* image;
  cudaMalloc(&image, 1 << 16);
  std::fwrite(image, 1, 1 << 16, std::fopen("/dev/null", "wb"));  // <-- here
}
