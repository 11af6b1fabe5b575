// expect: crash
// The host array was never allocated.
#include <cstdio>

int main() {
  float* values = nullptr;
  for (int i = 0; i < 8; i++) values[i] = i;  // <-- here
}
