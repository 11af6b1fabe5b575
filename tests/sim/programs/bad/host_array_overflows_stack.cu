// expect: crash
// A local array of 64 MB does not fit the stack.
#include <cstdio>

// clang-format off
int main() { float values[1 << 24]; values[0] = 1; printf("%g\n", values[0]); }  // <-- here
// clang-format on
