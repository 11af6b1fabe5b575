// The layers of neural networks.
#include <cuda_fp16.h>

#include "../stopwatch.h"

__global__ void biasAndRelu(const float* in, const float* bias, float* out, int n, int channels) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) {
    out[i] = fmaxf(in[i] + bias[i % channels], 0);
  }
}

template <int way>
__global__ void gelu(const float* in, float* out, size_t n) {
  for (size_t i = threadNumber(); i < n; i += threadCount()) {
    float x = in[i];
    if (way == 0) out[i] = 0.5F * x * (1 + erff(x * 0.7071F));
    if (way == 1) out[i] = 0.5 * x * (1 + tanh(0.79788 * (x + 0.044715 * pow(x, 3))));
    if (way == 2) out[i] = x / (1 + __expf(-1.702F * x));
  }
}

__global__ void adam(float* weights, const float* gradients, float* means, float* squares) {
  int i = threadNumber();
  float mean = means[i] = 0.9F * means[i] + 0.1F * gradients[i];
  float square = squares[i] = 0.999F * squares[i] + 0.001F * gradients[i] * gradients[i];
  weights[i] -= 1e-3F * mean / (sqrtf(square) + 1e-8F);
}

__global__ void decay(float* averages, const float* gradients, float keep, bool squared) {
  int i = threadNumber();
  averages[i] = keep * averages[i] + (1 - keep) * gradients[i] * (squared ? gradients[i] : 1);
}

__global__ void descend(float* weights, const float* means, const float* squares) {
  weights[threadNumber()] -= 1e-3F * means[threadNumber()] / (sqrtf(squares[threadNumber()]) + 1e-8F);
}

// `team` threads copy the row of one token.
__global__ void embed(const float* table, const int* tokens, float* out, int width, int team) {
  int token = threadNumber() / team;
  for (int i = threadNumber() % team; i < width; i += team) out[token * width + i] = table[tokens[token] * width + i];
}

__global__ void embedBackward(float* table, const int* tokens, const float* gradients, int width, int vocabulary) {
  int i = threadNumber();
  atomicAdd(&table[tokens[i / width] % vocabulary * width + i % width], gradients[i]);
}

__global__ void maxPool(const float* in, float* out, int side, int window) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float best = -1e30F;
  for (int dy = 0; dy < window; ++dy) {
    for (int dx = 0; dx < window; ++dx) best = fmaxf(best, in[(y * window + dy) * side + x * window + dx]);
  }
  out[y * (side / window) + x] = best;
}

template <bool channelsLast>
__global__ void convolve(const float* in, const float* weights, float* out, int side, int channels) {
  int x = threadNumber() % side, y = threadNumber() / side;
  float sum = 0;
  for (int channel = 0; channel < channels; ++channel) {
    for (int tap = 0; tap < 9; ++tap) {
      int row = y + tap / 3 - 1, column = x + tap % 3 - 1;
      if (row < 0 || row >= side || column < 0 || column >= side) continue;
      int pixel = row * side + column;
      sum += weights[channel * 9 + tap] * in[channelsLast ? pixel * channels + channel : channel * side * side + pixel];
    }
  }
  out[threadNumber()] = sum;
}

__global__ void rmsNorm(const float* in, float* out, int width) {
  __shared__ float sums[32];
  const float* row = in + blockIdx.x * width;
  float sum = 0;
  for (int i = threadIdx.x; i < width; i += blockDim.x) sum += row[i] * row[i];
  sum = warpSum(sum);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  float scale = rsqrtf(warpSum(threadIdx.x % 32 < blockDim.x / 32 ? sums[threadIdx.x % 32] : 0) / width + 1e-5F);
  for (int i = threadIdx.x; i < width; i += blockDim.x) out[blockIdx.x * width + i] = row[i] * scale;
}

template <bool fast>
__global__ void rotate(float2* pairs, int half) {
  int i = threadNumber();
  float exponent = -static_cast<float>(i % half) / half, position = i / half % 2048;
  float angle = position * (fast ? __powf(10000, exponent) : powf(10000, exponent));
  float sine = fast ? __sinf(angle) : sinf(angle), cosine = fast ? __cosf(angle) : cosf(angle);
  pairs[i] = {pairs[i].x * cosine - pairs[i].y * sine, pairs[i].x * sine + pairs[i].y * cosine};
}

template <class Value>
__global__ void addResidual(const Value* a, const Value* b, Value* out) {
  out[threadNumber()] = a[threadNumber()] + b[threadNumber()];
}

__global__ void columnMeansByThreads(const float* in, float* means, int rows, int columns) {
  float sum = 0;
  for (int row = blockIdx.y; row < rows; row += gridDim.y) sum += in[row * columns + threadNumber()];
  atomicAdd(&means[threadNumber()], sum / rows);
}

__global__ void columnMeansByWarps(const float* in, float* means, int rows, int columns) {
  float sum = 0;
  for (int row = threadIdx.x % 32; row < rows; row += 32) sum += in[row * columns + threadNumber() / 32];
  means[threadNumber() / 32] = warpSum(sum) / rows;
}

int main() {
  constexpr int n = 1 << 22;
  DeviceArray<float> a(n, randomFraction), b(n, randomFraction), c(n), d(n);
  DeviceArray<int> tokens(1 << 14, [](size_t i) { return mix(i) % 16384; });
  for (int blocks : {32, 132, 528, 16384}) {
    timeIt("bias-relu", wayWith("blocks", blocks), [&] { biasAndRelu<<<blocks, 256>>>(a, b, c, n, 768); });
  }
  timeIt("gelu", "erf", [&] { gelu<0><<<512, 256>>>(a, c, n / 2); });
  timeIt("gelu", "doubles", [&] { gelu<1><<<512, 256>>>(a, c, n / 2); });
  timeIt("gelu", "sigmoid", [&] { gelu<2><<<512, 256>>>(a, c, n / 2); });
  timeIt("adam", "fused", [&] { adam<<<n / 512, 512>>>(a, b, c, d); });
  timeIt("adam", "three-kernels", [&] {
    decay<<<n / 512, 512>>>(c, b, 0.9F, false);
    decay<<<n / 512, 512>>>(d, b, 0.999F, true);
    descend<<<n / 512, 512>>>(a, c, d);
  });
  for (int team : {1, 4, 32, 256}) {
    timeIt("embedding", wayWith("team", team), [&] { embed<<<16384 * team / 256, 256>>>(a, tokens, c, 256, team); });
  }
  for (int vocabulary : {2, 64, 16384}) {
    timeIt("embedding-backward", wayWith("words", vocabulary),
           [&] { embedBackward<<<n / 2 / 256, 256>>>(c, tokens, b, 128, vocabulary); });
  }
  for (int width : {2, 8, 32}) {
    timeIt("max-pool", wayWith("wide", width),
           [&] { maxPool<<<dim3(1024 / width, 1024 * width / 64), dim3(width, 64 / width)>>>(a, c, 2048, 2); });
  }
  timeIt("convolution", "channels-first", [&] { convolve<false><<<256, 256>>>(a, b, c, 256, 32); });
  timeIt("convolution", "channels-last", [&] { convolve<true><<<256, 256>>>(a, b, c, 256, 32); });
  for (int threads : {32, 128, 1024}) {
    timeIt("rms-norm", wayWith("threads", threads), [&] { rmsNorm<<<2048, threads>>>(b, c, 2048); });
  }
  timeIt("rotary", "exact", [&] { rotate<false><<<n / 2 / 256, 256>>>(c.as<float2>(), 64); });
  timeIt("rotary", "intrinsics", [&] { rotate<true><<<n / 2 / 256, 256>>>(c.as<float2>(), 64); });
  timeIt("residual", "half", [&] { addResidual<<<n / 128, 128>>>(a.as<half>(), b.as<half>(), c.as<half>()); });
  timeIt("residual", "half2", [&] { addResidual<<<n / 256, 128>>>(a.as<half2>(), b.as<half2>(), c.as<half2>()); });
  for (int slices : {1, 16, 256}) {
    timeIt("column-means", wayWith("slices", slices),
           [&] { columnMeansByThreads<<<dim3(8, slices), 256>>>(b, d, 2048, 2048); });
  }
  timeIt("column-means", "warps", [&] { columnMeansByWarps<<<2048 / 8, 256>>>(b, d, 2048, 2048); });
}
