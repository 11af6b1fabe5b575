// expect: clean
// Objects made with device new in one kernel, called virtually in a second and deleted through a virtual destructor in
// a third.
#include <cstdio>

struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square : Shape {
  int side;
  __device__ explicit Square(int s) : side(s) {}
  __device__ int area() const override { return side * side; }
};
struct Box : Shape {
  int w, h;
  __device__ Box(int w, int h) : w(w), h(h) {}
  __device__ int area() const override { return w * h; }
};

__global__ void create(Shape** shapes) {
  int i = threadIdx.x;
  if (i % 2)
    shapes[i] = new Square(i);
  else
    shapes[i] = new Box(i, 3);
}
__global__ void measure(Shape** shapes, int* out) { out[threadIdx.x] = shapes[threadIdx.x]->area(); }
__global__ void destroy(Shape** shapes) { delete shapes[threadIdx.x]; }

int main() {
  const int n = 48;
  int h[n], *out;
  Shape** shapes;
  cudaMalloc(&shapes, n * sizeof(Shape*));
  cudaMalloc(&out, sizeof h);
  create<<<1, n>>>(shapes);
  measure<<<1, n>>>(shapes, out);
  destroy<<<1, n>>>(shapes);
  cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
  cudaFree(shapes);
  cudaFree(out);
  bool ok = true;
  for (int i = 0; i < n; i++) ok = ok && h[i] == (i % 2 ? i * i : 3 * i);
  ok = ok && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
