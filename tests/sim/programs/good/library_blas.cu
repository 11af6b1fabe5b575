// expect: clean
// Each family of cuBLAS's routines, against loops on the host.
#include <cublasLt.h>
#include <cublas_v2.h>

#include <cmath>
#include <cstdio>
#include <vector>

using Numbers = std::vector<float>;
constexpr int side = 6, lead = 8, count = lead * side;
int failures = 0;

Numbers numbers(int seed) {
  Numbers values(count);
  for (int at = 0; at < count; ++at) values[at] = (at * seed % 7 - 3) / 4.0f + (at % lead == at / lead ? 4 : 0);
  return values;
}

struct Matrix {
  Numbers host;
  float* device = nullptr;

  explicit Matrix(int seed) : host(numbers(seed)) {
    cudaMalloc(&device, count * sizeof(float));
    cublasSetVector(count, sizeof(float), host.data(), 1, device, 1);
  }
  ~Matrix() { cudaFree(device); }
  float operator()(int row, int column) const { return host[column * lead + row]; }

  template <class Expected>
  void check(const char* routine, Expected expected) {
    Numbers result(count);
    cublasGetVector(count, sizeof(float), device, 1, result.data(), 1);
    for (int at = 0; at < count; ++at) {
      const float wanted = at % lead < side ? expected(at % lead, at / lead) : host[at];
      if (!(std::fabs(result[at] - wanted) < 2e-3f))
        failures += printf("%s: %g for %g at %d\n", routine, result[at], wanted, at);
    }
    cublasSetVector(count, sizeof(float), host.data(), 1, device, 1);
  }
};

template <class Term>
float sum(Term term) {
  float total = 0;
  for (int k = 0; k < side; ++k) total += term(k);
  return total;
}

void checkVectors(cublasHandle_t blas, Matrix& a, Matrix& c) {
  const float two = 2, cosine = 0.6f, sine = 0.8f;
  float dot = 0, norm = 0;
  int largest = 0;
  cublasSdot(blas, side, a.device, lead, c.device, -1, &dot);
  cublasSnrm2(blas, side, a.device, 1, &norm);
  cublasIsamax(blas, side, a.device + 2 * lead, 1, &largest);
  failures += std::fabs(dot - sum([&](int k) { return a(0, k) * c(side - 1 - k, 0); })) > 1e-4f || largest != 3;
  failures += std::fabs(norm * norm - sum([&](int k) { return a(k, 0) * a(k, 0); })) > 1e-3f;

  cublasSaxpy(blas, side, &two, a.device, 1, c.device, lead);
  c.check("axpy", [&](int i, int j) { return c(i, j) + (i == 0 ? 2 * a(j, 0) : 0); });
  cublasSrot(blas, side, c.device, 1, c.device + lead, 1, &cosine, &sine);
  c.check("rot",
          [&](int i, int j) { return j > 1 ? c(i, j) : cosine * c(i, j) + (j == 0 ? sine : -sine) * c(i, 1 - j); });
  cublasSswap(blas, side, c.device, 1, c.device + lead, 1);
  c.check("swap", [&](int i, int j) { return c(i, j > 1 ? j : 1 - j); });
  cublasSgemv(blas, CUBLAS_OP_T, side, side, &two, a.device, lead, a.device, 1, &two, c.device, 1);
  c.check("gemv", [&](int i, int j) {
    return j > 0 ? c(i, j) : 2 * c(i, 0) + 2 * sum([&](int k) { return a(k, i) * a(k, 0); });
  });
  cublasSger(blas, side, side, &two, a.device, 1, a.device, lead, c.device, lead);
  c.check("ger", [&](int i, int j) { return c(i, j) + 2 * a(i, 0) * a(0, j); });
}

void checkMatrices(cublasHandle_t blas, Matrix& a, Matrix& b, Matrix& c) {
  const float one = 1, two = 2;
  cublasSgemm(blas, CUBLAS_OP_T, CUBLAS_OP_N, side, side, side, &two, a.device, lead, b.device, lead, &one, c.device,
              lead);
  c.check("gemm", [&](int i, int j) { return c(i, j) + 2 * sum([&](int k) { return a(k, i) * b(k, j); }); });
  cublasSgemmStridedBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, side, 2, side, &one, a.device, lead, 0, b.device, lead,
                            2 * lead, &one, c.device, lead, 2 * lead, 3);
  c.check("batch", [&](int i, int j) { return c(i, j) + sum([&](int k) { return a(i, k) * b(k, j); }); });
  cublasSgeam(blas, CUBLAS_OP_T, CUBLAS_OP_N, side, side, &two, a.device, lead, &one, b.device, lead, c.device, lead);
  c.check("geam", [&](int i, int j) { return 2 * a(j, i) + b(i, j); });
  cublasSsymm(blas, CUBLAS_SIDE_RIGHT, CUBLAS_FILL_MODE_UPPER, side, side, &one, a.device, lead, b.device, lead, &one,
              c.device, lead);
  c.check("symm",
          [&](int i, int j) { return c(i, j) + sum([&](int k) { return b(i, k) * (k <= j ? a(k, j) : a(j, k)); }); });
  cublasSsyrk(blas, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, side, side, &one, a.device, lead, &one, c.device, lead);
  c.check("syrk", [&](int i, int j) { return c(i, j) + (i < j ? 0 : sum([&](int k) { return a(i, k) * a(j, k); })); });
  for (cublasSideMode_t where : {CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT}) {
    cublasStrmm(blas, where, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, CUBLAS_DIAG_UNIT, side, side, &one, a.device, lead,
                b.device, lead, c.device, lead);
    cublasStrsm(blas, where, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_T, CUBLAS_DIAG_UNIT, side, side, &two, a.device, lead,
                c.device, lead);
    c.check("trsm after trmm", [&](int i, int j) { return 2 * b(i, j); });
  }
}

void checkEpilogue(Matrix& a, Matrix& b, Matrix& c) {
  const float one = 1, zero = 0;
  const cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_RELU_BIAS;
  cublasLtHandle_t lt;
  cublasLtMatmulDesc_t matmul;
  cublasLtMatrixLayout_t layout;
  cublasLtCreate(&lt);
  cublasLtMatmulDescCreate(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue);
  cublasLtMatmulDescSetAttribute(matmul, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &a.device, sizeof a.device);
  cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, side, side, lead);
  cublasLtMatmul(lt, matmul, &one, a.device, layout, b.device, layout, &zero, c.device, layout, c.device, layout,
                 nullptr, nullptr, 0, nullptr);
  c.check("epilogue",
          [&](int i, int j) { return std::fmax(0.0f, a(i, 0) + sum([&](int k) { return a(i, k) * b(k, j); })); });
  cublasLtMatrixLayoutDestroy(layout);
  cublasLtMatmulDescDestroy(matmul);
  cublasLtDestroy(lt);
}

int main() {
  cublasHandle_t blas;
  cublasCreate(&blas);
  Matrix a(3), b(5), c(2);
  checkVectors(blas, a, c);
  checkMatrices(blas, a, b, c);
  checkEpilogue(a, b, c);
  cublasDestroy(blas);
  puts(failures == 0 ? "ok" : "wrong");
}
