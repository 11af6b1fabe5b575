// expect: out-of-bounds
// Dice show 1 to 6 but the per-thread tally has indices 0 to 5, so every six is counted past its end.
#include <stdio.h>

__global__ void countFace(const int* rolls, int perThread, int face, int* out) {
  int t = threadIdx.x;
  int tally[6] = {0};
  for (int k = 0; k < perThread; k++) {
    int roll = rolls[t * perThread + k];
    tally[roll]++;  // <-- here
  }
  out[t] = tally[face];
}

int main() {
  const int threads = 32, perThread = 12;
  int rolls[threads * perThread], out[threads];
  for (int i = 0; i < threads * perThread; i++) rolls[i] = i % 6 + 1;
  int *d_rolls, *d_out;
  cudaMalloc(&d_rolls, sizeof(rolls));
  cudaMalloc(&d_out, sizeof(out));
  cudaMemcpy(d_rolls, rolls, sizeof(rolls), cudaMemcpyHostToDevice);
  countFace<<<1, threads>>>(d_rolls, perThread, 3, d_out);
  cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
  printf("thread 0 saw %d threes (want 2)\n", out[0]);
  cudaFree(d_rolls);
  cudaFree(d_out);
  return 0;
}
