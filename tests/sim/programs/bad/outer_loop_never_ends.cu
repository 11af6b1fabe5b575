// expect: hang
// The inner loop does the work and ends each time; the outer one is stuck.
__global__ void halve(int* out, int n) {
  int sum = 0;
  for (int size = n; size >= 0; size /= 2) {  // <-- here
    sum = 0;
    for (int i = 0; i < 100; i++) sum += i;
  }
  *out = sum;
}

int main() {
  halve<<<64, 64>>>(nullptr, 8);
  cudaDeviceSynchronize();
}
