// expect: wrong-device
// devices: 2
int main() {
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaSetDevice(1);
  cudaEventRecord(event);  // <-- here
}
