// expect: barrier-divergence
// It is one line of source, but two barriers.
__device__ void wait() { __syncthreads(); }

__global__ void split(int* out) {
  if (threadIdx.x < 32) {
    wait();  // <-- here
  } else {
    wait();  // <-- here
  }
}

int main() {
  split<<<1, 64>>>(nullptr);
  cudaDeviceSynchronize();
}
