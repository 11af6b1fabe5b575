// expect: hang
__global__ void again() {
  again<<<1, 1>>>();  // <-- here
}

int main() {
  again<<<1, 1>>>();
  cudaDeviceSynchronize();
}
