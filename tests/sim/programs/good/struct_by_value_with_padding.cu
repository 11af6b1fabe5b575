// expect: clean
// A struct kernel argument, and whole-struct copies (global, shared, back to the host) of records whose padding bytes
// are never written.
#include <cstdio>

struct Record {  // 7 bytes of padding after tag, 6 after id
  char tag;
  double weight;
  short id;
};
struct Params {
  bool negate;
  Record* out;
  float table[3];
  char first_tag;
};

__global__ void make(Params p) {
  int i = threadIdx.x;
  p.out[i].tag = p.first_tag + i % 26;
  p.out[i].weight = (p.negate ? -i : i) * p.table[i % 3];
  p.out[i].id = i;
}

__global__ void reverse(const Record* in, Record* out) {
  __shared__ Record staged[64];
  staged[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = staged[63 - threadIdx.x];
}

int main() {
  Record h[64], *a, *b;
  cudaMalloc(&a, sizeof h);
  cudaMalloc(&b, sizeof h);
  Params p = {true, a, {0.5f, 2.0f, 8.0f}, 'a'};
  make<<<1, 64>>>(p);
  reverse<<<1, 64>>>(a, b);
  cudaMemcpy(h, b, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(a);
  cudaFree(b);
  bool ok = true;
  for (int i = 0; i < 64; i++) {
    const Record& r = h[63 - i];
    ok = ok && r.tag == 'a' + i % 26 && r.weight == -i * p.table[i % 3] && r.id == i;
  }
  ok = ok && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
