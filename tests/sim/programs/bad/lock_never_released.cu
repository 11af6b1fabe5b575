// expect: hang
// The thread that wins the lock returns while it holds it.
__global__ void update(int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) continue;  // <-- here
}

int main() {
  int* lock;
  cudaMalloc(&lock, sizeof(int));
  cudaMemset(lock, 0, sizeof(int));
  update<<<300, 64>>>(lock);
  cudaDeviceSynchronize();
}
