// Grids, signals and geometry.
#include "../stopwatch.h"

template <class Real>
__global__ void relax(const Real* in, Real* out, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y,
      z = blockIdx.z * blockDim.z + threadIdx.z;
  if (min(x, min(y, z)) == 0 || max(x, max(y, z)) == side - 1) return;
  int i = (z * side + y) * side + x;
  out[i] = (in[i - 1] + in[i + 1] + in[i - side] + in[i + side] + in[i - side * side] + in[i + side * side]) / 6;
}

__global__ void relaxAlongZ(const float* in, float* out, int side) {
  int x = threadNumber() % side, y = threadNumber() / side, plane = side * side;
  if (min(x, y) == 0 || max(x, y) == side - 1) return;
  for (int i = plane + threadNumber(); i < plane * (side - 1); i += plane) {
    out[i] = (in[i - 1] + in[i + 1] + in[i - side] + in[i + side] + in[i - plane] + in[i + plane]) / 6;
  }
}

template <class Cell>
__global__ void life(const Cell* in, Cell* out, int side) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, alive = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    for (int dx = -1; dx <= 1; ++dx) alive += in[(y + dy + side) % side * side + (x + dx + side) % side] & 1;
  }
  out[y * side + x] = alive == 3 || (alive == 4 && (in[y * side + x] & 1));
}

__global__ void solveTridiagonal(float* diagonal, float* right, int length, int step, int between) {
  int first = threadNumber() * between, last = first + (length - 1) * step;
  for (int i = first + step; i <= last; i += step) {
    diagonal[i] = 4 - 1 / diagonal[i - step];
    right[i] = 1 - right[i - step] / diagonal[i];
  }
  for (int i = last - step; i >= first; i -= step) right[i] = (right[i] - right[i + step]) / 4;
}

__global__ void butterfly(float2* values, int half) {
  int k = threadNumber() % half, i = threadNumber() / half * 2 * half + k;
  float sine = sinpif(-1.0F * k / half), cosine = cospif(-1.0F * k / half);
  float2 a = values[i], b = values[i + half], turned{b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
  values[i] = {(a.x + turned.x) / 2, (a.y + turned.y) / 2};
  values[i + half] = {(a.x - turned.x) / 2, (a.y - turned.y) / 2};
}

__global__ void walshInBlocks(float* values) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = values[threadNumber()];
  for (int half = 1; half < 256; half *= 2) {
    __syncthreads();
    float own = staged[threadIdx.x], other = staged[threadIdx.x ^ half];
    __syncthreads();
    staged[threadIdx.x] = (threadIdx.x & half ? other - own : own + other) / 2;
  }
  values[threadNumber()] = staged[threadIdx.x];
}

__global__ void turnImage(const float* in, float* out, int side, float sine, float cosine) {
  float x = threadNumber() % side - side / 2, y = threadNumber() / side - side / 2;
  float u = x * cosine - y * sine + side / 2, v = x * sine + y * cosine + side / 2;
  int left = floorf(u), top = floorf(v);
  if (left < 0 || top < 0 || left >= side - 1 || top >= side - 1) return;
  const float* at = in + top * side + left;
  u -= left, v -= top;
  out[threadNumber()] = (at[0] * (1 - u) + at[1] * u) * (1 - v) + (at[side] * (1 - u) + at[side + 1] * u) * v;
}

template <bool skipsMisses>
__global__ void traceRays(const float4* spheres, float* depths, int count) {
  float x = threadNumber() % 512 / 512.0F, y = threadNumber() / 512 / 512.0F, nearest = 1e9F;
  for (int i = 0; i < count; ++i) {
    float4 sphere = spheres[i];
    float inside = sphere.w * sphere.w / 64 - (x - sphere.x) * (x - sphere.x) - (y - sphere.y) * (y - sphere.y);
    if (skipsMisses && inside < 0) continue;
    nearest = fminf(nearest, sphere.z - sqrtf(fabsf(inside)) + (inside < 0 ? 1e9F : 0));
  }
  depths[threadNumber()] = nearest;
}

template <class Real>
__global__ void lorenz(float* out, int steps) {
  Real x = threadNumber() * Real(1e-6), y = 1, z = 1, dt = 0.005;
  for (int step = 0; step < steps; ++step) {
    Real dx = 10 * (y - x), dy = x * (28 - z) - y, dz = x * y - Real(8) / 3 * z;
    x += dt * dx, y += dt * dy, z += dt * dz;
  }
  out[threadNumber()] = x + y + z;
}

template <class Real>
__global__ void integrate(float* sums, int steps) {
  Real sum = 0;
  for (int i = threadNumber(); i < steps; i += threadCount()) {
    Real x = (i + Real(0.5)) / steps;
    sum += 4 / (1 + x * x);
  }
  sums[threadNumber()] = sum;
}

__global__ void potential(const float4* atoms, float* grid, int count) {
  float x = threadNumber() % 256, y = threadNumber() / 256;
  for (int i = 0; i < count; ++i) {
    float dx = x - atoms[i].x, dy = y - atoms[i].y;
    grid[threadNumber()] += atoms[i].w * rsqrtf(dx * dx + dy * dy + atoms[i].z);
  }
}

__global__ void potentialInRegister(const float4* atoms, float* grid, int count) {
  float x = threadNumber() % 256, y = threadNumber() / 256, sum = 0;
  for (int i = 0; i < count; ++i) {
    float dx = x - atoms[i].x, dy = y - atoms[i].y;
    sum += atoms[i].w * rsqrtf(dx * dx + dy * dy + atoms[i].z);
  }
  grid[threadNumber()] += sum;
}

__global__ void relaxPaths(int* lengths, int side, int through) {
  int from = blockIdx.y * blockDim.y + threadIdx.y, to = blockIdx.x * blockDim.x + threadIdx.x;
  if (from == through || to == through) return;
  lengths[from * side + to] =
      min(lengths[from * side + to], lengths[from * side + through] + lengths[through * side + to]);
}

int main() {
  constexpr int n = 1 << 22;
  DeviceArray<float> a(n, randomFraction), b(n, randomFraction), out(n);
  DeviceArray<int> cells(n, [](size_t i) { return mix(i) % 1000; });
  for (int wide : {1, 4, 32}) {
    timeIt("relaxation", wayWith("wide", wide), [&] {
      relax<float><<<dim3(128 / wide, 128 / 8, 128 * wide / 32), dim3(wide, 8, 32 / wide)>>>(a, out, 128);
    });
  }
  timeIt("relaxation", "along-z", [&] { relaxAlongZ<<<128, 128>>>(a, out, 128); });
  timeIt("relaxation", "doubles",
         [&] { relax<double><<<dim3(4, 16, 128), dim3(32, 8)>>>(a.as<double>(), out.as<double>(), 128); });
  timeIt("life", "bytes", [&] { life<<<dim3(128, 128), dim3(16, 16)>>>(cells.as<char>(), out.as<char>(), 2048); });
  timeIt("life", "ints", [&] { life<int><<<dim3(128, 128), dim3(16, 16)>>>(cells, out.as<int>(), 2048); });
  timeIt("tridiagonal", "by-rows", [&] { solveTridiagonal<<<128, 128>>>(b, out, 128, 1, 128); });
  timeIt("tridiagonal", "interleaved", [&] { solveTridiagonal<<<128, 128>>>(b, out, 128, 16384, 1); });
  for (int half : {1, 1024}) {
    timeIt("butterflies", wayWith("apart", half), [&] { butterfly<<<n / 4 / 256, 256>>>(out.as<float2>(), half); });
  }
  for (int threads : {256, 1024}) {
    timeIt("walsh", wayWith("threads", threads),
           [&] { walshInBlocks<<<n / 2 / threads, threads, threads * sizeof(float)>>>(out); });
  }
  for (int degrees : {0, 30, 90}) {
    timeIt("rotation", wayWith("degrees", degrees),
           [&] { turnImage<<<n / 256, 256>>>(a, out, 2048, sinf(degrees * 0.017453F), cosf(degrees * 0.017453F)); });
  }
  timeIt("rays", "every-root", [&] { traceRays<false><<<1024, 256>>>(a.as<float4>(), out, 64); });
  timeIt("rays", "skips-misses", [&] { traceRays<true><<<1024, 256>>>(a.as<float4>(), out, 64); });
  timeIt("lorenz", "floats", [&] { lorenz<float><<<528, 256>>>(out, 400); });
  timeIt("lorenz", "doubles", [&] { lorenz<double><<<528, 256>>>(out, 400); });
  timeIt("lorenz", "few-long", [&] { lorenz<float><<<8, 64>>>(out, 8000); });
  for (int blocks : {4, 64, 1024}) {
    timeIt("integration", wayWith("blocks", blocks), [&] { integrate<float><<<blocks, 256>>>(out, 2 * n); });
  }
  timeIt("integration", "doubles", [&] { integrate<double><<<1024, 256>>>(out, 2 * n); });
  timeIt("potential", "in-memory", [&] { potential<<<256, 256>>>(a.as<float4>(), out, 256); });
  timeIt("potential", "in-register", [&] { potentialInRegister<<<256, 256>>>(a.as<float4>(), out, 256); });
  for (int wide : {2, 16, 256}) {
    timeIt("shortest-paths", wayWith("wide", wide),
           [&] { relaxPaths<<<dim3(2048 / wide, 2048 * wide / 256), dim3(wide, 256 / wide)>>>(cells, 2048, 5); });
  }
}
