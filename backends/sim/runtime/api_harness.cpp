#include <algorithm>

#include "gpulab_sim.h"
#include "runtime/make_work.h"

using namespace gpulab::sim;

namespace {

template <class Change>
void changeState(void* devicePointer, size_t bytes, Change change) {
  runApiCall([&](Runtime& runtime) {
    runtime.queue.waitForAll();
    Allocation* buffer = runtime.device.memory.containing(addressOf(devicePointer));
    if (buffer == nullptr || buffer->state == nullptr || !buffer->holds(addressOf(devicePointer), bytes)) return;
    change(std::span(buffer->state + (addressOf(devicePointer) - buffer->begin), bytes));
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

void gpulabSimForget(void* devicePointer, size_t bytes) {
  changeState(devicePointer, bytes, [](auto state) { std::ranges::fill(state, neverWritten); });
}

void gpulabSimRemember(void* devicePointer, size_t bytes) {
  changeState(devicePointer, bytes, [](auto state) { std::ranges::replace(state, neverWritten, defined); });
}

void gpulabSimSetTimeline(bool isOn) {
  runApiCall([&](Runtime& runtime) { runtime.reporter.setTimeline(isOn); });
}

void gpulabSimReportLeaks() { runApiCall(reportLeaks); }
