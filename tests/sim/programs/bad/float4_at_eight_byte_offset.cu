// expect: misaligned
// Each half of the float4 is aligned, and the whole is not.
__global__ void sum(const float* in, float* out) {
  float4 v = *reinterpret_cast<const float4*>(in + 2);  // <-- here
  *out = v.x + v.y + v.z + v.w;
}

int main() {
  float* data;
  cudaMalloc(&data, 64);
  cudaMemset(data, 0, 64);
  sum<<<1, 1>>>(data, data + 8);
  cudaFree(data);
}
