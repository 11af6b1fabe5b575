#include "gpulab_sim.h"
#include "runtime/make_work.h"

using namespace gpulab::sim;

namespace {

void setState(void* devicePointer, size_t bytes, std::uint8_t state) {
  runApiCall([&](Runtime& runtime) {
    runtime.queue.waitForAll();
    Allocation* buffer = runtime.device.memory.containing(addressOf(devicePointer));
    if (buffer == nullptr || buffer->state == nullptr || !buffer->holds(addressOf(devicePointer), bytes)) return;
    std::memset(buffer->state + (addressOf(devicePointer) - buffer->begin), state, bytes);
  });
}

}  // namespace

void gpulabSimDescribe(const void* devicePointer, const char* name, size_t elementBytes) {
  runApiCall([&](Runtime& runtime) {
    static auto& elementTypes = *new std::map<std::size_t, DataType>;
    Allocation* buffer = runtime.device.memory.containing(addressOf(devicePointer));
    if (buffer == nullptr) return;
    buffer->name = name;
    buffer->hasFixedName = buffer->leakReported = true;
    buffer->allocatedAt = {};
    buffer->type = &(elementTypes[elementBytes] = {DataType::Kind::Scalar, elementBytes, nullptr, {}});
  });
}

void gpulabSimForget(void* devicePointer, size_t bytes) { setState(devicePointer, bytes, neverWritten); }

void gpulabSimRemember(void* devicePointer, size_t bytes) { setState(devicePointer, bytes, defined); }

void gpulabSimReportLeaks() { runApiCall(reportLeaks); }
