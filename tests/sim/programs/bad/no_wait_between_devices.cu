// expect: missing-sync
// devices: 2
__global__ void produce(float* data) {
  data[threadIdx.x] = 1;  // <-- here
}
__global__ void consume(float* out, const float* data) {
  out[threadIdx.x] = data[threadIdx.x];  // <-- here
}

int main() {
  float *data, *out;
  cudaMalloc(&data, 32 * sizeof(float));
  produce<<<1, 32>>>(data);
  cudaSetDevice(1);
  cudaDeviceEnablePeerAccess(0, 0);
  cudaMalloc(&out, 32 * sizeof(float));
  cudaDeviceSynchronize();  // This waits only for device 1.
  consume<<<1, 32>>>(out, data);
  cudaDeviceSynchronize();
}
