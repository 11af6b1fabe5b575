// expect: missing-sync
// The next batch is written into the pinned buffer while the last may still be on its way.
int main() {
  int *batch, *data;
  cudaMallocHost(&batch, 256 * sizeof(int));
  cudaMalloc(&data, 512 * sizeof(int));
  for (int round = 0; round < 2; round++) {
    for (int i = 0; i < 256; i++) batch[i] = round;  // <-- here
    cudaMemcpyAsync(data + 256 * round, batch, 256 * sizeof(int), cudaMemcpyHostToDevice);
  }
  cudaFree(data);
  cudaFreeHost(batch);
}
