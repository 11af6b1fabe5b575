// expect: out-of-bounds
// The allocation went to a copy of the pointer.
__global__ void fill(int* out) {
  out[threadIdx.x] = 1;  // <-- here
}

void allocate(int* pointer) { cudaMalloc(&pointer, 128); }

int main() {
  int* out = nullptr;
  allocate(out);
  fill<<<1, 32>>>(out);
  cudaDeviceSynchronize();
}
