// expect: clean
// One kernel template instantiated with a stateful functor, an empty functor and a capturing __device__ lambda.
#include <cstdio>

template <class T>
struct Affine {
  T a, b;
  __host__ __device__ T operator()(T x) const { return a * x + b; }
};
struct Negate {
  template <class T>
  __host__ __device__ T operator()(T x) const {
    return -x;
  }
};

template <int Block, class T, class F>
__global__ void __launch_bounds__(Block) apply(T* v, int n, F f) {
  int i = blockIdx.x * Block + threadIdx.x;
  if (i < n) v[i] = f(v[i]);
}

template <class T>
bool check(T offset) {
  const int n = 200;
  T h[n], *v;
  for (int i = 0; i < n; i++) h[i] = T(i);
  cudaMalloc(&v, sizeof h);
  cudaMemcpy(v, h, sizeof h, cudaMemcpyHostToDevice);
  Affine<T> f{3, 1};
  apply<64><<<4, 64>>>(v, n, f);
  apply<128><<<2, 128>>>(v, n, Negate{});
  apply<256><<<1, 256>>>(v, n, [=] __device__(T x) { return x + offset; });
  cudaMemcpy(h, v, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(v);
  for (int i = 0; i < n; i++)
    if (h[i] != offset - f(T(i))) return false;
  return true;
}

int main() {
  bool ok = check<int>(9) && check<float>(0.5f) && check<double>(0.25);
  ok = ok && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
