// The main() that a file is linked to for timing. It has kernels, so it is compiled on demand for the current GPU.
#include <gpu/gpu.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "harness/worker/device_timer.cuh"
#include "harness/worker/serve.h"

namespace gpulab::harness {
namespace {

constexpr int blockSize = 256;

unsigned blocksFor(size_t count) { return std::min<size_t>(count / blockSize + 1, 4096); }

template <typename T>
__global__ void generateKernel(T* values, size_t count, Recipe recipe) {
  for (size_t i = blockIdx.x * blockSize + threadIdx.x; i < count; i += gridDim.x * blockSize) {
    values[i] = static_cast<T>(recipe.at(i));
  }
}

// Evicts the cache by reading. Writing would leave dirty lines, and their write-back would slow the timed kernel.
__global__ void evictKernel(int* zeros, size_t count) {
  int seen = 0;
  for (size_t i = blockIdx.x * blockSize + threadIdx.x; i < count; i += gridDim.x * blockSize) seen |= zeros[i];
  if (seen != 0) zeros[0] = 0;  // Never true, but the compiler cannot know.
}

__global__ void gatherKernel(const char* array, const std::uint64_t* indices, size_t elementBytes, char* out,
                             size_t bytes) {
  for (size_t i = blockIdx.x * blockSize + threadIdx.x; i < bytes; i += gridDim.x * blockSize) {
    out[i] = array[indices[i / elementBytes] * elementBytes + i % elementBytes];
  }
}

// An array argument, kept from one repeat to the next.
class Slot {
 public:
  void fill(const Argument& argument, const char* shared) {
    size_t paddedBytes = argument.bytes + argument.bytes % sizeof outputPoison;
    if (device_.size() != paddedBytes) device_ = gpu::Buffer<char>(paddedBytes);
    if (argument.shared) {
      GPU_CHECK(gpuMemcpy(device_.data(), shared + argument.offset, argument.bytes, gpuMemcpyHostToDevice));
    } else if (argument.hasContents()) {
      generate(argument.element, argument.bytes, argument.recipe);
    } else {
      generate(Element::u16, paddedBytes, {wholeNumbers(outputPoison, outputPoison), 0});
    }
    pointer = device_.data();
    if (argument.place == Place::host) {
      host_.resize(paddedBytes);
      device_.copyTo(host_.data());
      pointer = host_.data();
    } else if (argument.place == Place::pinned) {
      pointer = pinnedMemory(paddedBytes);
      device_.copyTo(pointer);
    }
  }

  char* pointer = nullptr;

 private:
  char* pinnedMemory(size_t bytes) {
    if (std::exchange(pinnedBytes_, bytes) != bytes) {
      if (pinned_ != nullptr) GPU_CHECK(gpuFreeHost(pinned_));
      GPU_CHECK(gpuMallocHost(&pinned_, bytes));
    }
    return pinned_;
  }

  void generate(Element element, size_t bytes, Recipe recipe) {
    visitElement(element, [&](auto zero) {
      using T = decltype(zero);
      size_t count = bytes / sizeof(T);
      generateKernel<<<blocksFor(count), blockSize>>>(reinterpret_cast<T*>(device_.data()), count, recipe);
    });
  }

  gpu::Buffer<char> device_;
  std::vector<char> host_;
  char* pinned_ = nullptr;
  size_t pinnedBytes_ = 0;
};

class Bench {
 public:
  Reply handle(const Request& request, char* shared) {
    Reply reply{};
    if (request.command == Command::prepare) prepare(request, shared);
    if (request.command == Command::time || request.command == Command::timeDevice)
      reply.milliseconds = time(request, shared);
    if (request.command == Command::sample) sample(request, shared);
    return reply;
  }

 private:
  void prepare(const Request& request, const char* shared) {
    for (unsigned i = 0; i < request.argumentCount; ++i) {
      if (request.arguments[i].place != Place::value) slots_[i].fill(request.arguments[i], shared);
    }
    flushCaches(request.flushBytes);
    require(gpuDeviceSynchronize(), "making the inputs failed");
  }

  void flushCaches(size_t flushBytes) {
    if (zeros_.size() == 0) {
      zeros_ = gpu::Buffer<int>(flushBytes / sizeof(int));
      GPU_CHECK(gpuMemset(zeros_.data(), 0, zeros_.bytes()));
    }
    evictKernel<<<blocksFor(zeros_.size()), blockSize>>>(zeros_.data(), zeros_.size());
  }

  float time(const Request& request, char* shared) {
    void* values[maxArguments] = {};
    for (unsigned i = 0; i < request.argumentCount; ++i) {
      const Argument& argument = request.arguments[i];
      values[i] = argument.place == Place::value ? static_cast<void*>(shared + argument.offset) : &slots_[i].pointer;
    }
    const Entry& entry = findEntry(request.function);
    if (request.command == Command::timeDevice) {
      if (!deviceTimer_) deviceTimer_.emplace();
      deviceTimer_->start();
      entry.call(values, shared + request.resultOffset);
      deviceTimer_->stop();
      finishWork();
      return deviceTimer_->milliseconds();
    }
    gpu::Timer timer;
    timer.start();
    entry.call(values, shared + request.resultOffset);
    finishWork();  // Inside the timed region, so that work left on another stream counts.
    return timer.stop();
  }

  void sample(const Request& request, char* shared) {
    const Argument& argument = request.arguments[request.sampledArgument];
    const char* array = slots_[request.sampledArgument].pointer;
    size_t count = request.sampleCount, elementBytes = argument.elementBytes;
    const auto* indices = reinterpret_cast<const std::uint64_t*>(shared + request.sampleOffset);
    char* elements = shared + request.sampleOffset + count * sizeof *indices;
    if (argument.place != Place::device || count == 0) {
      for (size_t i = 0; i < count; ++i)
        std::memcpy(elements + i * elementBytes, array + indices[i] * elementBytes, elementBytes);
      return;
    }
    // One copy for each sample would take longer than the timing does.
    gpu::Buffer<std::uint64_t> deviceIndices(indices, count);
    gpu::Buffer<char> gathered(count * elementBytes);
    gatherKernel<<<blocksFor(gathered.size()), blockSize>>>(array, deviceIndices.data(), elementBytes, gathered.data(),
                                                            gathered.size());
    require(gpuMemcpy(elements, gathered.data(), gathered.size(), gpuMemcpyDeviceToHost),
            "a result could not be read back");
  }

  Slot slots_[maxArguments];
  gpu::Buffer<int> zeros_;
  std::optional<DeviceTimer> deviceTimer_;
};

}  // namespace
}  // namespace gpulab::harness

int workerMain() {
  using namespace gpulab::harness;
  Bench bench;
  return serve([&](const Request& request, char* shared) { return bench.handle(request, shared); });
}
