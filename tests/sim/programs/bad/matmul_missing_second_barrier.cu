// expect: race
// Without a second __syncthreads, fast threads load the next tiles while slow ones still read the old ones.
#include <stdio.h>
#define T 16

__global__ void matmul(const float* A, const float* B, float* C, int n) {
  __shared__ float As[T][T], Bs[T][T];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * T + ty, col = blockIdx.x * T + tx;
  float acc = 0;
  for (int m = 0; m < n; m += T) {
    As[ty][tx] = A[row * n + m + tx];    // <-- here
    Bs[ty][tx] = B[(m + ty) * n + col];  // <-- here
    __syncthreads();
    for (int k = 0; k < T; k++) acc += As[ty][k] * Bs[k][tx];  // <-- here
  }
  C[row * n + col] = acc;
}

int main() {
  const int n = 48;
  static float A[n * n], B[n * n], C[n * n];
  for (int i = 0; i < n * n; i++) {
    A[i] = i % n;
    B[i] = i / n;
  }
  float *dA, *dB, *dC;
  cudaMalloc(&dA, sizeof(A));
  cudaMalloc(&dB, sizeof(B));
  cudaMalloc(&dC, sizeof(C));
  cudaMemcpy(dA, A, sizeof(A), cudaMemcpyHostToDevice);
  cudaMemcpy(dB, B, sizeof(B), cudaMemcpyHostToDevice);
  matmul<<<dim3(n / T, n / T), dim3(T, T)>>>(dA, dB, dC, n);
  cudaMemcpy(C, dC, sizeof(C), cudaMemcpyDeviceToHost);
  printf("C[0] = %g (want 35720)\n", C[0]);
  cudaFree(dA);
  cudaFree(dB);
  cudaFree(dC);
  return 0;
}
