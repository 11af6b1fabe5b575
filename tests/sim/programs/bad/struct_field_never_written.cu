// expect: uninitialized
// A field is not padding, however small.
struct Hit {
  double distance;
  char kind;
};

__global__ void trace(Hit* hits) { hits[threadIdx.x].distance = 1; }

int main() {
  Hit *hits, result[8];
  cudaMalloc((void**)&hits, sizeof result);
  trace<<<1, 8>>>(hits);
  cudaMemcpy(result, hits, sizeof result, cudaMemcpyDeviceToHost);  // <-- here
  printf("%d\n", result[0].kind);
  cudaFree(hits);
}
