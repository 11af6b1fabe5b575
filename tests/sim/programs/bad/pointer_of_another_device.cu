// expect: wrong-device
// devices: 2
__global__ void clear(float* data) {
  data[threadIdx.x] = 0;  // <-- here
}

int main() {
  float* data;
  cudaMalloc(&data, 32 * sizeof(float));
  cudaDeviceEnablePeerAccess(1, 0);  // Peer access goes one way, and this is the other.
  cudaSetDevice(1);
  clear<<<1, 32>>>(data);
  cudaDeviceSynchronize();
}
