// expect: out-of-bounds
// The columns count from 1, and the matrix is described as counting from 0.
#include <cusparse.h>

__managed__ int offsets[] = {0, 1, 2}, columns[] = {1, 2};
__managed__ float values[] = {1, 1}, input[] = {1, 1}, output[2];

int main() {
  cusparseHandle_t sparse;
  cusparseSpMatDescr_t a;
  cusparseDnVecDescr_t x, y;
  cusparseCreate(&sparse);
  cusparseCreateCsr(&a, 2, 2, 2, offsets, columns, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                    CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
  cusparseCreateDnVec(&x, 2, input, CUDA_R_32F);
  cusparseCreateDnVec(&y, 2, output, CUDA_R_32F);
  const float one = 1;
  const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
  cusparseSpMV(sparse, plain, &one, a, x, &one, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, nullptr);  // <-- here
  cudaDeviceSynchronize();
}
