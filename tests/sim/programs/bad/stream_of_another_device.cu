// expect: wrong-device
// devices: 2
__global__ void nothing() {}

int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaSetDevice(1);
  nothing<<<1, 32, 0, stream>>>();  // <-- here
}
