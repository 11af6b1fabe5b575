// expect: clean
// The distance is set only for a hit, and the host reads it only for a hit.
#include <cstdio>

struct Hit {
  int found;
  float distance;
};

__global__ void trace(Hit* hits) {
  int t = threadIdx.x;
  hits[t].found = t % 2;
  if (t % 2) hits[t].distance = t;
}

int main() {
  const int n = 32;
  Hit h[n], *d;
  cudaMalloc(&d, sizeof h);
  trace<<<1, n>>>(d);
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
  bool ok = true;
  for (int i = 0; i < n; i++) ok = ok && h[i].found == i % 2 && (!h[i].found || h[i].distance == i);
  cudaFree(d);
  puts(ok ? "ok" : "wrong");
  return !ok;
}
