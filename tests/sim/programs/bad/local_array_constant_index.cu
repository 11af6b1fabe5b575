// expect: out-of-bounds
// The index is a constant, so the compiler folds it into the address of the next variable.
__global__ void corners(int* out) {
  int corner[4] = {1, 2, 3, 4};
  int others[4] = {5, 6, 7, 8};
  out[0] = corner[4] + others[threadIdx.x];  // <-- here
}

int main() {
  int* out;
  cudaMalloc(&out, sizeof(int));
  corners<<<1, 1>>>(out);
  cudaFree(out);
}
