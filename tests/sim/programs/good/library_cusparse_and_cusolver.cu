// expect: clean
// A system is solved in three ways, and a sparse product in each format checks the solution.
#include <cusolverDn.h>
#include <cusparse.h>

#include <cmath>
#include <cstdio>
#include <vector>

constexpr int n = 3;
const std::vector<double> matrix = {4, 1, 0, 1, 5, 2, 0, 2, 6}, sides = {6, 17, 22};
std::vector<void*> buffers;
bool isRight = true;

template <class T>
T* onDevice(const std::vector<T>& values) {
  T* copy;
  cudaMalloc(&copy, values.size() * sizeof(T));
  cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  buffers.push_back(copy);
  return copy;
}

void expect(const double* result, const std::vector<double>& wanted) {
  std::vector<double> found(wanted.size());
  cudaMemcpy(found.data(), result, found.size() * sizeof(double), cudaMemcpyDeviceToHost);
  for (size_t at = 0; at < found.size(); ++at) isRight = isRight && std::abs(found[at] - wanted[at]) < 1e-9;
}

void solveThreeWays() {
  cusolverDnHandle_t solver;
  cusolverDnCreate(&solver);
  int *info = onDevice<int>({-1}), *pivots = onDevice<int>({0, 0, 0});
  constexpr int workSize = 1 << 20;
  double *work = onDevice(std::vector<double>(workSize)), *a = onDevice(matrix), *x = onDevice(sides);
  cusolverDnDgetrf(solver, n, n, a, n, work, pivots, info);
  cusolverDnDgetrs(solver, CUBLAS_OP_N, n, 1, a, n, pivots, x, n, info);
  expect(x, {1, 2, 3});

  a = onDevice(matrix), x = onDevice(sides);
  cusolverDnDpotrf(solver, CUBLAS_FILL_MODE_LOWER, n, a, n, work, workSize, info);
  cusolverDnDpotrs(solver, CUBLAS_FILL_MODE_LOWER, n, 1, a, n, x, n, info);
  expect(x, {1, 2, 3});

  a = onDevice(matrix), x = onDevice(sides);
  double* scales = onDevice(sides);
  cusolverDnDgeqrf(solver, n, n, a, n, scales, work, workSize, info);
  cusolverDnDormqr(solver, CUBLAS_SIDE_LEFT, CUBLAS_OP_T, n, 1, n, a, n, scales, x, n, work, workSize, info);
  cublasHandle_t blas;
  cublasCreate(&blas);
  cublasDtrsv(blas, CUBLAS_FILL_MODE_UPPER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, n, a, n, x, 1);
  cublasDestroy(blas);
  expect(x, {1, 2, 3});

  auto* hermitian = onDevice<cuDoubleComplex>({{2, 0}, {0, 1}, {0, -1}, {2, 0}});
  cusolverDnZheevd(solver, CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, 2, hermitian, 2, x,
                   reinterpret_cast<cuDoubleComplex*>(work), workSize / 2, info);
  expect(x, {1, 3});
  cusolverDnDestroy(solver);
}

// The matrix is {{1, 0, 2}, {0, 3, 0}}.
void multiplyInEachFormat() {
  cusparseHandle_t sparse;
  cusparseCreate(&sparse);
  cusparseSpMatDescr_t formats[3];
  cusparseCreateCsr(&formats[0], 2, 3, 3, onDevice<int>({0, 2, 3}), onDevice<int>({0, 2, 1}),
                    onDevice<double>({1, 2, 3}), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                    CUDA_R_64F);
  cusparseCreateCsc(&formats[1], 2, 3, 3, onDevice<int64_t>({1, 2, 3, 4}), onDevice<int64_t>({1, 2, 1}),
                    onDevice<double>({1, 3, 2}), CUSPARSE_INDEX_64I, CUSPARSE_INDEX_64I, CUSPARSE_INDEX_BASE_ONE,
                    CUDA_R_64F);
  cusparseCreateCoo(&formats[2], 2, 3, 3, onDevice<int>({0, 0, 1}), onDevice<int>({0, 2, 1}),
                    onDevice<double>({1, 2, 3}), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F);
  const double alpha = 2, beta = 1, zero = 0;
  void* work = onDevice(std::vector<char>(1 << 16));
  for (cusparseSpMatDescr_t format : formats) {
    double *three = onDevice<double>({1, 2, 3}), *two = onDevice<double>({1, 1});
    cusparseDnVecDescr_t x, y;
    cusparseCreateDnVec(&x, 3, three, CUDA_R_64F);
    cusparseCreateDnVec(&y, 2, two, CUDA_R_64F);
    cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &alpha, format, x, &beta, y, CUDA_R_64F,
                 CUSPARSE_SPMV_ALG_DEFAULT, work);
    expect(two, {15, 13});
    cusparseSpMV(sparse, CUSPARSE_OPERATION_TRANSPOSE, &alpha, format, y, &zero, x, CUDA_R_64F,
                 CUSPARSE_SPMV_ALG_DEFAULT, work);
    expect(three, {30, 78, 60});

    double* product = onDevice<double>({0, 0, 0, 0});
    cusparseDnMatDescr_t b, c;
    cusparseCreateDnMat(&b, 3, 2, 2, onDevice<double>({1, 2, 3, 4, 5, 6}), CUDA_R_64F, CUSPARSE_ORDER_ROW);
    cusparseCreateDnMat(&c, 2, 2, 2, product, CUDA_R_64F, CUSPARSE_ORDER_ROW);
    cusparseSpMM(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE, &beta, format, b, &zero, c,
                 CUDA_R_64F, CUSPARSE_SPMM_ALG_DEFAULT, work);
    expect(product, {11, 14, 9, 12});
    cusparseDestroySpMat(format);
  }
  cusparseDestroy(sparse);
}

int main() {
  solveThreeWays();
  multiplyInEachFormat();
  for (void* buffer : buffers) cudaFree(buffer);
  puts(isRight ? "ok" : "wrong");
}
