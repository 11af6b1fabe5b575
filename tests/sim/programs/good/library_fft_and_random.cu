// expect: clean
// A real transform of random numbers, in place and in two dimensions, against the definition.
#include <cufft.h>
#include <curand_kernel.h>

#include <complex>
#include <cstdio>
#include <vector>

constexpr int rows = 6, columns = 10, halfRow = columns / 2 + 1, count = rows * 2 * halfRow;

__global__ void draw(unsigned* word, float* moments) {
  curandStatePhilox4_32_10_t philox;
  curand_init(0, 0, 0, &philox);
  if (threadIdx.x == 0) *word = curand(&philox);
  curandState state;
  curand_init(7, threadIdx.x, 0, &state);
  for (int round = 0; round < 64; ++round) {
    const float normal = curand_normal(&state);
    atomicAdd(&moments[0], curand_uniform(&state));
    atomicAdd(&moments[1], normal * normal);
  }
}

int main() {
  float* data;
  cudaMallocManaged(&data, count * sizeof(float));
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(generator, data, count);
  curandDestroyGenerator(generator);
  cudaDeviceSynchronize();
  const std::vector<float> signal(data, data + count);

  cufftHandle forward, inverse;
  cufftPlan2d(&forward, rows, columns, CUFFT_R2C);
  cufftPlan2d(&inverse, rows, columns, CUFFT_C2R);
  cufftExecR2C(forward, data, reinterpret_cast<cufftComplex*>(data));
  cudaDeviceSynchronize();
  bool isRight = signal[0] != signal[1];
  for (int bin = 0; bin < rows * halfRow; ++bin) {
    std::complex<double> sum;
    for (int y = 0; y < rows; ++y) {
      for (int x = 0; x < columns; ++x) {
        const double turns = 1.0 * y * (bin / halfRow) / rows + 1.0 * x * (bin % halfRow) / columns;
        sum += std::polar<double>(signal[y * 2 * halfRow + x], -2 * M_PI * turns);
      }
    }
    isRight &= std::abs(sum - std::complex<double>(data[2 * bin], data[2 * bin + 1])) < 1e-4;
  }
  cufftExecC2R(inverse, reinterpret_cast<cufftComplex*>(data), data);
  cudaDeviceSynchronize();
  for (int at = 0; at < count; ++at)
    isRight &= at % (2 * halfRow) >= columns || std::abs(data[at] / (rows * columns) - signal[at]) < 1e-5;
  cufftDestroy(forward);
  cufftDestroy(inverse);

  cudaMemset(data, 0, count * sizeof(float));
  draw<<<1, 256>>>(reinterpret_cast<unsigned*>(data + 2), data);
  cudaDeviceSynchronize();
  // This word is from Random123's known answers.
  isRight &= *reinterpret_cast<unsigned*>(data + 2) == 0x6627e8d5;
  isRight &= std::abs(data[0] / 16384 - 0.5) < 0.02 && std::abs(data[1] / 16384 - 1) < 0.05;
  cudaFree(data);
  puts(isRight ? "ok" : "wrong");
}
