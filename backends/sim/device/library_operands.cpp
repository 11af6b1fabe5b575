#include "device/library_operands.h"

#include <cstring>

#include "base/language/phrase.h"
#include "observers/describe.h"

namespace gpulab::sim {
namespace {

using gpulab_sim::ArrayOperand;

// The offsets of its lowest byte, and of the end of its highest element. They cannot overflow.
std::pair<__int128_t, __int128_t> reachOf(const ArrayOperand& operand) {
  __int128_t least = 0, most = 1;
  for (std::size_t axis = 0; axis < operand.extent.size(); ++axis)
    (operand.stride[axis] < 0 ? least : most) += __int128_t{operand.extent[axis] - 1} * operand.stride[axis];
  return {least * elementBytes(operand.type), most * elementBytes(operand.type)};
}

[[noreturn]] void rejectOperand(Device& device, const Job& job, cudaError_t stickyError, FindingKind kind,
                                Phrase message, Phrase help, Allocation* buffer) {
  device.queue.report({{kind,
                        Severity::error,
                        std::move(message),
                        {{job.work.place, {}}},
                        std::move(help),
                        buffer != nullptr ? describeLifetime(*buffer, 0) : std::vector<Note>()}});
  throw BadOperand{stickyError};
}

Allocation* checkedBuffer(Device& device, const Job& job, const ArrayOperand& operand, Address start) {
  const std::string name = '`' + operand.name + '`';
  Allocation* buffer = device.gpu.memory.nearest(start);
  if (buffer == nullptr && device.gpu.isHostMemory(start)) {
    if (operand.mayBePageable) return nullptr;
    rejectOperand(
        device, job, cudaErrorIllegalAddress, FindingKind::hostPointerOnDevice,
        phrase("{} is given host memory as {}", job.name, name),
        phrase("a GPU cannot reach ordinary host memory: allocate with cudaMalloc, copy the data there, and pass that "
               "pointer"),
        buffer);
  }
  if (buffer == nullptr) {
    rejectOperand(device, job, cudaErrorIllegalAddress, FindingKind::outOfBounds,
                  phrase("{} is given a pointer to no buffer as {}", job.name, name),
                  phrase("allocate it first, and check that the allocation succeeded"), buffer);
  }
  if (buffer->freed) {
    rejectOperand(device, job, cudaSuccess, FindingKind::useAfterFree,
                  phrase("{} is given a buffer that has been freed as {}", job.name, name),
                  phrase("free a buffer only after its last use"), buffer);
  }
  if (!buffer->isReachableFrom(job.work.device, job.peers)) {
    rejectOperand(
        device, job, cudaErrorIllegalAddress, FindingKind::wrongDevice,
        phrase("{} runs on device {}, and {} is on device {}", job.name, job.work.device, name, buffer->device),
        helpToReach(*buffer, job.work.device), buffer);
  }
  const auto [least, most] = reachOf(operand);
  const auto offset = static_cast<std::int64_t>(start - buffer->begin);
  if (offset + least < 0 || offset + most > buffer->bytes) {
    const auto bytes = static_cast<std::uint64_t>(std::min<__int128_t>(most - least, INT64_MAX));
    rejectOperand(device, job, cudaSuccess, FindingKind::outOfBounds,
                  phrase("{} uses {} of {} from byte {} on, and they do not fit its buffer", job.name,
                         countOf(bytes, "byte"), name, static_cast<std::int64_t>(offset + least)),
                  job.name.starts_with("cublas")
                      ? phrase("check the sizes and the leading dimensions: cuBLAS stores a matrix column by column")
                      : phrase("check the sizes and the strides: they count elements, and an allocation counts bytes"),
                  buffer);
  }
  if (start % elementBytes(operand.type) != 0) {
    rejectOperand(device, job, cudaErrorMisalignedAddress, FindingKind::misaligned,
                  phrase("{} is given a pointer that is not a multiple of {} bytes as {}", job.name,
                         elementBytes(operand.type), name),
                  phrase("move a pointer by whole elements"), buffer);
  }
  return buffer;
}

}  // namespace

PlacedOperand placeOperand(Device& device, const Job& job, const ArrayOperand& operand, std::int64_t item,
                           std::vector<Allocation*>& pointerArrays) {
  if (!operand.isInMemory() || operand.size() == 0) return {&operand};
  Address start = operand.start + static_cast<Address>(item) * operand.batchStride * elementBytes(operand.type);
  if (operand.isPointerArray) {
    const ArrayOperand pointers{
        .name = operand.name + "array", .type = gpulab_sim::ElementType::f64, .extent = {item + 1, 1, 1}};
    Allocation* array = pointerArrays.emplace_back(checkedBuffer(device, job, pointers, operand.start));
    std::memcpy(&start, array->data + (operand.start - array->begin) + item * sizeof start, sizeof start);
  }
  return {&operand, checkedBuffer(device, job, operand, start), start};
}

}  // namespace gpulab::sim
