// expect: invalid-free
// After the swap went wrong, both pointers are the same buffer.
int main() {
  int *current, *next;
  cudaMalloc(&current, 128);
  next = current;
  cudaFree(current);
  cudaFree(next);  // <-- here
}
