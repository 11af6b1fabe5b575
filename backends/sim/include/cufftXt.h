// cuFFT's plans for any types of data. Its callbacks and its plans for several GPUs are not simulated.
#pragma once

#include "cufft.h"

inline cufftResult cufftXtMakePlanMany(cufftHandle handle, int rank, long long* sizes, long long* inputEmbedding,
                                       long long inputStride, long long inputDistance, cudaDataType inputType,
                                       long long* outputEmbedding, long long outputStride, long long outputDistance,
                                       cudaDataType outputType, long long batch, size_t* workBytes,
                                       cudaDataType executionType) {
  if (executionType != CUDA_C_32F && executionType != CUDA_C_64F) gpulabSimLacks("cuFFT with 16-bit numbers");
  if (rank < 1 || rank > 3) return CUFFT_INVALID_VALUE;
  const bool isDouble = executionType == CUDA_C_64F;
  const cufftType type = inputType != executionType    ? (isDouble ? CUFFT_D2Z : CUFFT_R2C)
                         : outputType != executionType ? (isDouble ? CUFFT_Z2D : CUFFT_C2R)
                                                       : (isDouble ? CUFFT_Z2Z : CUFFT_C2C);
  int narrowed[3][3];
  const auto narrow = [&](const long long* list, int* to) {
    return list != nullptr ? std::copy_n(list, rank, to) - rank : nullptr;
  };
  return cufftMakePlanMany(handle, rank, narrow(sizes, narrowed[0]), narrow(inputEmbedding, narrowed[1]), inputStride,
                           inputDistance, narrow(outputEmbedding, narrowed[2]), outputStride, outputDistance, type,
                           batch, workBytes);
}
