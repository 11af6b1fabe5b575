#pragma once

#include <gpu/check.h>

#include <utility>

namespace gpu {

// Device memory that frees itself. It starts uninitialised, as gpuMalloc's does. A failure ends the program.
template <typename T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size) : size_(size) {
    if (size > ~size_t{0} / sizeof(T)) check(gpuErrorMemoryAllocation, "gpu::Buffer(size)", __FILE__, __LINE__);
    if (size > 0) GPU_CHECK(gpuMalloc(&data_, bytes()));
  }
  Buffer(const T* host, size_t size) : Buffer(size) { copyFrom(host); }

  Buffer(Buffer&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
  Buffer& operator=(Buffer&& other) noexcept {
    Buffer taken(std::move(other));
    std::swap(data_, taken.data_);
    std::swap(size_, taken.size_);
    return *this;
  }
  // Not checked: a static buffer may outlive the runtime.
  ~Buffer() {
    if (data_ != nullptr) (void)gpuFree(data_);
  }

  T* data() { return data_; }
  const T* data() const { return data_; }
  size_t size() const { return size_; }
  size_t bytes() const { return size_ * sizeof(T); }

  // Both copy size() elements.
  void copyFrom(const T* host) {
    if (size_ > 0) GPU_CHECK(gpuMemcpy(data_, host, bytes(), gpuMemcpyHostToDevice));
  }
  void copyTo(T* host) const {
    if (size_ > 0) GPU_CHECK(gpuMemcpy(host, data_, bytes(), gpuMemcpyDeviceToHost));
  }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace gpu
