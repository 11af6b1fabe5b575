// expect: unsupported
// Inline assembly that the simulator does not have is named, and not skipped.
__global__ void wait() {
  asm volatile("griddepcontrol.wait;");  // <-- here
}

int main() {
  wait<<<1, 1>>>();
  cudaDeviceSynchronize();
}
