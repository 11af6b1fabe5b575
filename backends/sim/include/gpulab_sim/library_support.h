// What the headers of the math libraries share.
#pragma once

#include <algorithm>
#include <mutex>
#include <set>
#include <utility>

#include "../cuda_runtime.h"
#include "../library_types.h"
#include "library_call.h"

namespace gpulab_sim {

template <class Element>
constexpr cudaDataType dataTypeOf = std::is_same_v<Element, float>     ? CUDA_R_32F
                                    : std::is_same_v<Element, double>  ? CUDA_R_64F
                                    : std::is_same_v<Element, float2>  ? CUDA_C_32F
                                    : std::is_same_v<Element, double2> ? CUDA_C_64F
                                    : std::is_same_v<Element, int>     ? CUDA_R_32I
                                                                       : CUDA_R_16F;

inline ElementType elementTypeOf(cudaDataType type) {
  switch (type) {
    case CUDA_R_32F: return ElementType::f32;
    case CUDA_R_64F: return ElementType::f64;
    case CUDA_R_16F: return ElementType::f16;
    case CUDA_R_8I: return ElementType::i8;
    case CUDA_C_32F: return ElementType::complex32;
    case CUDA_C_64F: return ElementType::complex64;
    case CUDA_R_32I: return ElementType::i32;
    case CUDA_R_16BF: return ElementType::bf16;
  }
  gpulabSimLacks("this cudaDataType");
}

inline ArrayOperand arrayOperand(const char* name, const void* start, cudaDataType type, std::int64_t count) {
  return {name, reinterpret_cast<std::uint64_t>(start), elementTypeOf(type), {count, 1, 1}};
}

inline ArrayOperand constantOperand(double real, double imaginary = 0) {
  ArrayOperand constant{"constant"};
  constant.isConstant = true;
  constant.value = {real, imaginary};
  return constant;
}

// The program's one object of this type. It is never destroyed, because static destructors may use it.
template <class State>
std::pair<std::mutex, State>& sharedState() {
  static auto& state = *new std::pair<std::mutex, State>;
  return state;
}

template <class State, class Use>
auto withShared(Use use) {
  const std::lock_guard<std::mutex> lock(sharedState<State>().first);
  return use(sharedState<State>().second);
}

// The state behind a library's handle. The live ones are listed, so that the use of any other is reported.
class LibraryHandle {
 public:
  LibraryHandle() {
    cudaGetDevice(&device);
    withShared<Live>([&](Live& live) { return live.insert(this).second; });
  }
  LibraryHandle(const LibraryHandle&) = delete;
  ~LibraryHandle() {
    withShared<Live>([&](Live& live) { return live.erase(this) != 0; });
  }

  static bool check(const LibraryHandle* handle, const std::string& function) {
    const bool isLive = withShared<Live>([&](Live& live) { return live.count(handle) != 0; });
    if (!isLive) gpulabSimRejectHandle(function.c_str());
    return isLive;
  }

  [[nodiscard]] bool queue(const LibraryCall& call) const {
    return gpulabSimCallLibrary(&call, stream, device) == cudaSuccess;
  }

  int device = 0;
  cudaStream_t stream = nullptr;

 private:
  using Live = std::set<const LibraryHandle*>;
};

}  // namespace gpulab_sim
