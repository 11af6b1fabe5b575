// expect: misaligned
// The same for a store.
__global__ void fill(float* out) {
  *reinterpret_cast<float4*>(out + 2) = make_float4(1, 2, 3, 4);  // <-- here
}

int main() {
  float* data;
  cudaMalloc(&data, 64);
  fill<<<1, 1>>>(data);
  cudaFree(data);
}
