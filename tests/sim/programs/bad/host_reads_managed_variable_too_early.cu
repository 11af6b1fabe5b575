// expect: missing-sync
// The same for a __managed__ variable.
#include <cstdio>

__managed__ int answer;

__global__ void compute() { answer = 42; }

int main() {
  compute<<<1, 1>>>();
  std::printf("%d\n", answer);  // <-- here
}
