// Kernels that stay inside the SM: arithmetic, divergence, banks, constants and local memory.
#include "../stopwatch.h"

template <class T, int chains>
__global__ void polynomial(T* out, T factor, int steps) {
  T values[chains];
  for (int k = 0; k < chains; ++k) values[k] = T(threadIdx.x + k);
  for (int step = 0; step < steps; ++step) {
    for (T& value : values) value = value * value + factor;
  }
  T sum = 0;
  for (T value : values) sum += value;
  out[threadNumber()] = sum;
}

enum class Function { sine, fastSine, quotient, root, logarithm, tangent, doubleExponential, remainder };

template <Function function>
__global__ void series(const float* in, float* out, int terms) {
  float x = in[threadNumber()], sum = 0;
  for (int term = 1; term <= terms; ++term, x += 0.01F) {
    if (function == Function::sine) sum += sinf(x);
    if (function == Function::fastSine) sum += __sinf(x);
    if (function == Function::quotient) sum += x / (1 + x * x);
    if (function == Function::root) sum += sqrtf(x);
    if (function == Function::logarithm) sum += logf(x);
    if (function == Function::tangent) sum += tanhf(x);
    if (function == Function::doubleExponential) sum += exp(x * 0.1);
    if (function == Function::remainder) sum += (threadNumber() + 1000) % term;
  }
  out[threadNumber()] = sum;
}

__global__ void branchy(unsigned* out, int paths, int steps) {
  unsigned x = threadNumber(), path = threadIdx.x % paths;
  for (int step = 0; step < steps && path == 0; ++step) x = x * 5 + (x >> 3);
  for (int step = 0; step < steps && path == 1; ++step) x = (x ^ 77) * 9;
  for (int step = 0; step < steps && path == 2; ++step) x += x << 4 ^ step;
  for (int step = 0; step < steps && path == 3; ++step) x = x * x + step;
  out[threadNumber()] = x;
}

__global__ void mandelbrot(int* out, int side, int limit) {
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y, steps = 0;
  float real = 3.0F * column / side - 2, imaginary = 3.0F * row / side - 1.5F, x = 0, y = 0;
  for (; steps < limit && x * x + y * y < 4; ++steps) {
    float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  out[row * side + column] = steps;
}

__global__ void banks(float* out, int stride, int steps) {
  __shared__ float table[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) table[i] = i;
  __syncthreads();
  float sum = 0;
  for (int step = 0; step < steps; ++step) sum += table[(threadIdx.x * stride + step) % 2048];
  out[threadNumber()] = sum;
}

constexpr int taps = 32;
__constant__ float constantWeights[taps];

enum class Weights { global, constant, constantByLane };

template <Weights place>
__global__ void filter(const float* in, const float* weights, float* out) {
  float sum = 0;
  for (int tap = 0; tap < taps; ++tap) {
    int which = place == Weights::constantByLane ? (tap + threadIdx.x) % taps : tap;
    sum += in[threadNumber() + tap] * (place == Weights::global ? weights[which] : constantWeights[which]);
  }
  out[threadNumber()] = sum;
}

enum class Index { constant, uniform, byLane };

template <Index index>
__global__ void ownArray(const float* in, float* out, int shift) {
  float values[32];
  for (int i = 0; i < 32; ++i) values[i] = in[threadNumber()] + i;
  float sum = 0;
  for (int i = 0; i < 32; ++i) {
    sum += values[i] * values[(i + (index == Index::constant  ? 3
                                    : index == Index::uniform ? shift
                                                              : threadIdx.x)) %
                              32U];
  }
  out[threadNumber()] = sum;
}

int main() {
  constexpr int n = 1 << 18, blocks = n / 256;
  DeviceArray<float> in(4 * n + taps, randomFraction), out(4 * n);
  timeIt("polynomial", "float", [&] { polynomial<float, 4><<<blocks, 256>>>(out, 0.1F, 512); });
  timeIt("polynomial", "double", [&] { polynomial<double, 4><<<blocks, 256>>>(out.as<double>(), 0.1, 512); });
  timeIt("polynomial", "unsigned", [&] { polynomial<unsigned, 4><<<blocks, 256>>>(out.as<unsigned>(), 3, 512); });
  timeIt("few-warps", "1-chain", [&] { polynomial<float, 1><<<132, 128>>>(out, 0.1F, 16384); });
  timeIt("few-warps", "4-chains", [&] { polynomial<float, 4><<<132, 128>>>(out, 0.1F, 4096); });

  timeIt("series", "sinf", [&] { series<Function::sine><<<blocks, 256>>>(in, out, 128); });
  timeIt("series", "fast-sinf", [&] { series<Function::fastSine><<<blocks, 256>>>(in, out, 128); });
  timeIt("series", "quotient", [&] { series<Function::quotient><<<blocks, 256>>>(in, out, 128); });
  timeIt("series", "sqrtf", [&] { series<Function::root><<<blocks, 256>>>(in, out, 128); });
  timeIt("series", "logf", [&] { series<Function::logarithm><<<blocks, 256>>>(in, out, 128); });
  timeIt("series", "tanhf", [&] { series<Function::tangent><<<blocks, 256>>>(in, out, 128); });
  timeIt("series", "double-exp", [&] { series<Function::doubleExponential><<<blocks, 256>>>(in, out, 128); });
  timeIt("series", "remainder", [&] { series<Function::remainder><<<blocks, 256>>>(in, out, 128); });

  timeIt("paths", "1", [&] { branchy<<<blocks, 256>>>(out.as<unsigned>(), 1, 256); });
  timeIt("paths", "2", [&] { branchy<<<blocks, 256>>>(out.as<unsigned>(), 2, 256); });
  timeIt("paths", "4", [&] { branchy<<<blocks, 256>>>(out.as<unsigned>(), 4, 256); });
  timeIt("mandelbrot", "16x16", [&] { mandelbrot<<<dim3(64, 64), dim3(16, 16)>>>(out.as<int>(), 1024, 256); });
  timeIt("mandelbrot", "1024x1", [&] { mandelbrot<<<dim3(1, 1024), 1024>>>(out.as<int>(), 1024, 256); });

  timeIt("banks", "stride-1", [&] { banks<<<blocks, 256>>>(out, 1, 256); });
  timeIt("banks", "stride-2", [&] { banks<<<blocks, 256>>>(out, 2, 256); });
  timeIt("banks", "stride-32", [&] { banks<<<blocks, 256>>>(out, 32, 256); });
  timeIt("filter", "global", [&] { filter<Weights::global><<<4 * blocks, 256>>>(in, in, out); });
  timeIt("filter", "constant", [&] { filter<Weights::constant><<<4 * blocks, 256>>>(in, in, out); });
  timeIt("filter", "constant-by-lane", [&] { filter<Weights::constantByLane><<<4 * blocks, 256>>>(in, in, out); });
  timeIt("own-array", "constant-index", [&] { ownArray<Index::constant><<<4 * blocks, 256>>>(in, out, 3); });
  timeIt("own-array", "uniform-index", [&] { ownArray<Index::uniform><<<4 * blocks, 256>>>(in, out, 3); });
  timeIt("own-array", "index-by-lane", [&] { ownArray<Index::byLane><<<4 * blocks, 256>>>(in, out, 3); });
}
