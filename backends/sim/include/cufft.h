// cuFFT: transforms in up to three dimensions, in batches and with any strides.
#pragma once

#include <map>

#include "cuComplex.h"
#include "gpulab_sim/library_support.h"

#define _CUFFT_H_  // NVIDIA's helper_cuda.h looks for this.
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

enum cufftResult_t {
  CUFFT_SUCCESS,
  CUFFT_INVALID_PLAN,
  CUFFT_ALLOC_FAILED,
  CUFFT_INVALID_TYPE,
  CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR,
  CUFFT_EXEC_FAILED,
  CUFFT_SETUP_FAILED,
  CUFFT_INVALID_SIZE,
  CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST,
  CUFFT_INVALID_DEVICE,
  CUFFT_PARSE_ERROR,
  CUFFT_NO_WORKSPACE,
  CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR,
  CUFFT_NOT_SUPPORTED,
  CUFFT_MISSING_DEPENDENCY,
  CUFFT_NVRTC_FAILURE,
  CUFFT_NVJITLINK_FAILURE,
  CUFFT_NVSHMEM_FAILURE,
};
enum cufftType_t {
  CUFFT_R2C = 0x2a,
  CUFFT_C2R = 0x2c,
  CUFFT_C2C = 0x29,
  CUFFT_D2Z = 0x6a,
  CUFFT_Z2D = 0x6c,
  CUFFT_Z2Z = 0x69
};

using cufftResult = cufftResult_t;
using cufftType = cufftType_t;
using cufftHandle = int;
using cufftReal = float;
using cufftDoubleReal = double;
using cufftComplex = cuComplex;
using cufftDoubleComplex = cuDoubleComplex;

namespace gpulab_sim::fft {

struct Layout {
  std::vector<int> embedding;  // Empty if the data has no gaps.
  std::int64_t stride, distance;
};

struct Plan : LibraryHandle {
  cufftType type{};
  std::vector<int> sizes;  // The last axis has the smallest stride.
  Layout input, output;
  int batch = 1;
};

using Plans = std::map<cufftHandle, Plan*>;

inline Plan* planBehind(cufftHandle handle, const char* function) {
  Plan* plan = withShared<Plans>([&](Plans& plans) { return plans.count(handle) != 0 ? plans[handle] : nullptr; });
  return LibraryHandle::check(plan, function) ? plan : nullptr;
}

// The complex side of a real transform holds half of each row. In place, the real side's rows are padded to match.
inline ArrayOperand sideOf(const Plan& plan, const Layout& layout, ArrayOperand side, bool isInPlace) {
  const bool isReal = side.type == ElementType::f32 || side.type == ElementType::f64;
  const bool isHalved = !isReal && plan.type != CUFFT_C2C && plan.type != CUFFT_Z2Z;
  std::int64_t stride = layout.embedding.empty() ? 1 : layout.stride;
  for (size_t axis = 0; axis < plan.sizes.size(); ++axis) {
    const size_t position = plan.sizes.size() - 1 - axis;
    const std::int64_t size = plan.sizes[position], half = size / 2 + 1;
    side.extent[axis] = axis == 0 && isHalved ? half : size;
    side.stride[axis] = stride;
    stride *= !layout.embedding.empty()          ? layout.embedding[position]
              : axis == 0 && isReal && isInPlace ? 2 * half
                                                 : side.extent[axis];
  }
  side.batchStride = layout.embedding.empty() ? stride : layout.distance;
  return side;
}

template <class Input, class Output>
cufftResult execute(const char* function, cufftType type, cufftHandle handle, Input* input, Output* output,
                    int direction) {
  const Plan* plan = planBehind(handle, function);
  if (plan == nullptr) return CUFFT_INVALID_PLAN;
  if (plan->type != type) {
    gpulabSimRejectHandle(function);
    return CUFFT_INVALID_PLAN;
  }
  if (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE) return CUFFT_INVALID_VALUE;
  const bool isInPlace = static_cast<void*>(input) == output;
  return plan->queue({function,
                      direction == CUFFT_FORWARD ? Routine::forwardTransform : Routine::inverseTransform,
                      {sideOf(*plan, plan->input, arrayOperand("idata", input, dataTypeOf<Input>, 1), isInPlace)},
                      {sideOf(*plan, plan->output, arrayOperand("odata", output, dataTypeOf<Output>, 1), isInPlace)},
                      plan->batch})
             ? CUFFT_SUCCESS
             : CUFFT_EXEC_FAILED;
}

}  // namespace gpulab_sim::fft

// Plans

inline cufftResult cufftCreate(cufftHandle* handle) {
  using namespace gpulab_sim;
  withShared<fft::Plans>(
      [&](fft::Plans& plans) { plans[*handle = static_cast<int>(plans.size()) + 1] = new fft::Plan; });
  return CUFFT_SUCCESS;
}

// As cuFFT does when it frees the plan's work area, this waits for the device.
inline cufftResult cufftDestroy(cufftHandle handle) {
  if (gpulab_sim::fft::planBehind(handle, __func__) == nullptr) return CUFFT_INVALID_PLAN;
  cudaDeviceSynchronize();
  delete gpulab_sim::withShared<gpulab_sim::fft::Plans>(
      [&](auto& plans) { return std::exchange(plans[handle], nullptr); });
  return CUFFT_SUCCESS;
}

inline cufftResult cufftMakePlanMany(cufftHandle handle, int rank, int* sizes, int* inputEmbedding, int inputStride,
                                     int inputDistance, int* outputEmbedding, int outputStride, int outputDistance,
                                     cufftType type, int batch, size_t* workBytes) {
  gpulab_sim::fft::Plan* plan = gpulab_sim::fft::planBehind(handle, __func__);
  if (plan == nullptr) return CUFFT_INVALID_PLAN;
  if (rank < 1 || rank > 3 || sizes == nullptr) return CUFFT_INVALID_VALUE;
  if (batch < 1 || *std::min_element(sizes, sizes + rank) < 1) return CUFFT_INVALID_SIZE;
  const auto listAt = [&](const int* first) {
    return first != nullptr ? std::vector<int>(first, first + rank) : std::vector<int>();
  };
  plan->type = type;
  plan->sizes = listAt(sizes);
  plan->input = {listAt(inputEmbedding), inputStride, inputDistance};
  plan->output = {listAt(outputEmbedding), outputStride, outputDistance};
  plan->batch = batch;
  if (workBytes != nullptr) *workBytes = 0;
  return CUFFT_SUCCESS;
}
inline cufftResult cufftMakePlan1d(cufftHandle handle, int size, cufftType type, int batch, size_t* workBytes) {
  return cufftMakePlanMany(handle, 1, &size, nullptr, 1, 0, nullptr, 1, 0, type, batch, workBytes);
}
inline cufftResult cufftMakePlan2d(cufftHandle handle, int rows, int columns, cufftType type, size_t* workBytes) {
  return cufftMakePlanMany(handle, 2, std::array{rows, columns}.data(), nullptr, 1, 0, nullptr, 1, 0, type, 1,
                           workBytes);
}
inline cufftResult cufftMakePlan3d(cufftHandle handle, int layers, int rows, int columns, cufftType type,
                                   size_t* workBytes) {
  return cufftMakePlanMany(handle, 3, std::array{layers, rows, columns}.data(), nullptr, 1, 0, nullptr, 1, 0, type, 1,
                           workBytes);
}

#define GPULAB_FFT_PLAN(form, parameters, ...)                 \
  inline cufftResult cufftPlan##form parameters {              \
    cufftCreate(handle);                                       \
    return cufftMakePlan##form(*handle, __VA_ARGS__, nullptr); \
  }
GPULAB_FFT_PLAN(1d, (cufftHandle * handle, int size, cufftType type, int batch), size, type, batch)
GPULAB_FFT_PLAN(2d, (cufftHandle * handle, int rows, int columns, cufftType type), rows, columns, type)
GPULAB_FFT_PLAN(3d, (cufftHandle * handle, int layers, int rows, int columns, cufftType type), layers, rows, columns,
                type)
GPULAB_FFT_PLAN(Many,
                (cufftHandle * handle, int rank, int* sizes, int* inputEmbedding, int inputStride, int inputDistance,
                 int* outputEmbedding, int outputStride, int outputDistance, cufftType type, int batch),
                rank, sizes, inputEmbedding, inputStride, inputDistance, outputEmbedding, outputStride, outputDistance,
                type, batch)
#undef GPULAB_FFT_PLAN

inline cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) {
  gpulab_sim::fft::Plan* plan = gpulab_sim::fft::planBehind(handle, __func__);
  if (plan != nullptr) plan->stream = stream;
  return plan != nullptr ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

// A plan needs no work area here.
inline cufftResult cufftGetSize(cufftHandle, size_t* workBytes) {
  *workBytes = 0;
  return CUFFT_SUCCESS;
}
inline cufftResult cufftSetAutoAllocation(cufftHandle, int) { return CUFFT_SUCCESS; }
inline cufftResult cufftSetWorkArea(cufftHandle, void*) { return CUFFT_SUCCESS; }

// Transforms

#define GPULAB_FFT_TRANSFORMS(both, forward, inverse, Real, Complex)                                       \
  inline cufftResult cufftExec##both(cufftHandle handle, Complex* input, Complex* output, int direction) { \
    return gpulab_sim::fft::execute(__func__, CUFFT_##both, handle, input, output, direction);             \
  }                                                                                                        \
  inline cufftResult cufftExec##forward(cufftHandle handle, Real* input, Complex* output) {                \
    return gpulab_sim::fft::execute(__func__, CUFFT_##forward, handle, input, output, CUFFT_FORWARD);      \
  }                                                                                                        \
  inline cufftResult cufftExec##inverse(cufftHandle handle, Complex* input, Real* output) {                \
    return gpulab_sim::fft::execute(__func__, CUFFT_##inverse, handle, input, output, CUFFT_INVERSE);      \
  }
GPULAB_FFT_TRANSFORMS(C2C, R2C, C2R, cufftReal, cufftComplex)
GPULAB_FFT_TRANSFORMS(Z2Z, D2Z, Z2D, cufftDoubleReal, cufftDoubleComplex)
#undef GPULAB_FFT_TRANSFORMS
