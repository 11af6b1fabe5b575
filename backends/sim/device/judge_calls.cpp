// The judge itself copies a call's arrays to the device and back, so they do not pass through the student's host code.
#include <algorithm>

#include "device/device.h"
#include "observers/debugger/value_text.h"

namespace gpulab::sim {
namespace {

void defineUnwrittenBytes(Allocation& buffer) {
  ByteStates& states = *buffer.states;
  for (std::size_t offset = 0; offset < buffer.bytes; offset += watchedPageBytes) {
    const std::size_t page = offset >> watchedPageBits, bytes = std::min(watchedPageBytes, buffer.bytes - offset);
    if (states.isPageDefined(page)) continue;
    std::replace(states.edit(page), states.edit(page) + bytes, neverWritten, defined);
    states.noteDefined(page, bytes);
  }
}

}  // namespace

report::BeginCall::Result Device::handle(const report::BeginCall& call) {
  host.tampering = call.tampering;
  gpu.valueHistory = call.tracesValues ? &valueHistory.emplace() : nullptr;
  if (clock) clock->beginCall();
  report::BeginCall::Result addresses;
  for (const report::DeviceArray& array : call.arrays) {
    Allocation& buffer = gpu.memory.allocate(MemoryKind::device, array.contents.size(), {});
    std::ranges::copy(array.contents, buffer.data);
    if (array.countsAsWritten) buffer.states->fill(0, buffer.bytes, defined);
    buffer.name = array.name;
    buffer.hasFixedName = buffer.leakReported = true;
    buffer.type = &(judgesElementTypes[array.elementBytes] = {DataType::Kind::scalar, array.elementBytes, nullptr, {}});
    if (const DataType* type = builtinType(array.typeName)) buffer.type = type;
    addresses.push_back(buffer.begin);
    judgesArrays.emplace_back(buffer.begin, buffer.id);
  }
  return addresses;
}

report::EndCall::Result Device::handle(const report::EndCall& /*call*/) {
  queue.waitForAll();
  report::EndCall::Result result;
  if (clock) result.time = clock->callTime();
  for (const auto& [address, id] : std::exchange(judgesArrays, {})) {
    Allocation* buffer = gpu.memory.containing(address);
    std::optional<report::Bytes>& contents = result.arrays.emplace_back();
    if (buffer == nullptr || buffer->id != id) continue;
    contents.emplace(buffer->data, buffer->data + buffer->bytes);

    // The judge reports elements that were never written, so those are not reported here. An undefined value that a
    // kernel stored in the array is reported.
    defineUnwrittenBytes(*buffer);
    UnwrittenResults unwritten(*buffer);
    if (gpu.settings.checks && !hasAnyFailed()) unwritten.scan(0, buffer->bytes);
    if (unwritten.hasAny()) reporter.report(unwritten.finding({}, origins));
    releaseBuffer(*this, *buffer, {});
  }
  dropOldRecords(*this);
  reportLeaks(*this);
  result.transfers = host.takeTransfers();
  return result;
}

std::string Device::handle(const report::ExplainValue& value) {
  if (gpu.valueHistory == nullptr) return "";
  return reporter.lineFor(gpu.valueHistory->explain(value.element, value.address, value.arrayBegin, value.arrayBytes));
}

}  // namespace gpulab::sim
