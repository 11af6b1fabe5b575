// expect: uninitialized
// Only half of the shared array is filled, and all of it is searched.
__global__ void search(int* found) {
  __shared__ int keys[64];
  if (threadIdx.x < 32) keys[threadIdx.x] = 1;
  __syncthreads();
  if (keys[threadIdx.x] == 7) *found = 1;  // <-- here
}

int main() {
  int* found;
  cudaMalloc(&found, sizeof(int));
  search<<<1, 64>>>(found);
  cudaFree(found);
}
