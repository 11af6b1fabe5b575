#include "runtime/registry.h"

#include <sys/mman.h>

#include <algorithm>

#include "runtime/runtime.h"

namespace gpulab::sim {

void Registry::addKernel(const SourceUnit& unit, const void* stub, const char* name) {
  kernels.try_emplace(stub, RegisteredKernel{&unit, name, {}});
}

void Registry::addVariable(const SourceUnit& unit, char* hostCopy, const char* name) {
  hostCopies[{&unit, name}] = hostCopy;
  hasUnlinkedManaged |= isManaged(hostCopy);
}

bool Registry::isManaged(const char* hostCopy) const {
  return std::ranges::any_of(
      managedSections, [&](const auto& section) { return hostCopy >= section.first && hostCopy < section.second; });
}

void Registry::finishUnit() {
  if (std::exchange(hasUnlinkedManaged, false)) link();
}

Address Registry::allocate(const Symbol& symbol) {
  const auto registered = hostCopies.find({symbol.unit, std::string(symbol.name)});
  char* hostCopy = registered == hostCopies.end() ? nullptr : registered->second;
  const MemoryKind kind = symbol.variable->space == Space::Constant ? MemoryKind::Constant : MemoryKind::Variable;
  Allocation& allocation = isManaged(hostCopy)
                               ? device.memory.adopt(MemoryKind::Managed, hostCopy, symbol.variable->bytes, {})
                               : device.memory.allocate(kind, symbol.variable->bytes, {});
  allocation.isVariable = true;
  allocation.name = symbol.source.name;
  allocation.type = symbol.source.type;
  if (hostCopy != nullptr) variables[hostCopy] = allocation.begin;
  return allocation.begin;
}

// Variables start as zeros, so all their bytes count as written.
void Registry::initialize(Address address, std::span<const std::byte> bytes) {
  Allocation& allocation = *device.memory.nearest(address);
  allocation.state = nullptr;
  std::ranges::copy(bytes, allocation.data);
}

void Registry::link() {
  device.program.link({[this](const Symbol& symbol) { return allocate(symbol); },
                       [this](const Symbol& symbol, std::span<const std::byte> bytes) {
                         initialValues.emplace_back(symbol.address, std::vector(bytes.begin(), bytes.end()));
                         initialize(symbol.address, bytes);
                       }});
}

void Registry::restoreVariables() {
  for (const auto& [address, bytes] : initialValues) {
    const Allocation& allocation = *device.memory.nearest(address);
    std::fill_n(allocation.data, allocation.bytes, std::byte{0});
    initialize(address, bytes);
  }
}

RegisteredKernel* Registry::kernel(const void* stub) {
  link();
  const auto found = kernels.find(stub);
  return found == kernels.end() ? nullptr : &found->second;
}

Allocation* Registry::variable(const void* hostCopy) {
  link();
  const auto found = variables.find(hostCopy);
  return found == variables.end() ? nullptr : device.memory.nearest(found->second);
}

std::optional<Address> Registry::deviceAddressOf(const void* hostAddress) {
  link();
  const auto after = variables.upper_bound(hostAddress);
  if (after == variables.begin()) return std::nullopt;
  const auto [hostCopy, begin] = *std::prev(after);
  const std::size_t offset = static_cast<const char*>(hostAddress) - static_cast<const char*>(hostCopy);
  const Allocation& allocation = *device.memory.nearest(begin);
  return !allocation.isHostVisible() && offset < allocation.bytes ? std::optional(begin + offset) : std::nullopt;
}

}  // namespace gpulab::sim

// The calls that clang puts in each file's static constructor.
#pragma GCC visibility push(default)
extern "C" {

using gpulab::sim::runApiCall;
using gpulab::sim::Runtime;
using gpulab::sim::SourceUnit;

void gpulabSimVariableSections(char* managedBegin, char* managedEnd, char* deviceBegin, char* deviceEnd) {
  runApiCall([&](Runtime& runtime) { runtime.registry.managedSections.emplace_back(managedBegin, managedEnd); });
  // The host's copy of a device variable is only its name: any access to it is a mistake, and should fault.
  if (gpulab::sim::hostPageBytes() == gpulab::sim::watchedPageBytes)
    mprotect(deviceBegin, deviceEnd - deviceBegin, PROT_NONE);
}

SourceUnit* __cudaRegisterFatBinary(const void* wrapper) {
  SourceUnit* unit = nullptr;
  runApiCall([&](Runtime& runtime) { unit = &runtime.device.program.add(static_cast<const char* const*>(wrapper)[1]); },
             gpulab::sim::AfterFault::Works);
  return unit;
}

int __cudaRegisterFunction(SourceUnit* unit, const void* stub, const char* /*deviceFunction*/, const char* name,
                           int /*threadLimit*/, void* /*threadIndex*/, void* /*blockIndex*/, void* /*block*/,
                           void* /*grid*/, int* /*warpSize*/) {
  return runApiCall([&](Runtime& runtime) { runtime.registry.addKernel(*unit, stub, name); });
}

void __cudaRegisterVar(SourceUnit* unit, char* hostCopy, const char* /*deviceAddress*/, const char* name,
                       int /*isExtern*/, size_t /*bytes*/, int /*isConstant*/, int /*isGlobal*/) {
  runApiCall([&](Runtime& runtime) { runtime.registry.addVariable(*unit, hostCopy, name); });
}

void __cudaRegisterFatBinaryEnd(SourceUnit* /*unit*/) {
  runApiCall([](Runtime& runtime) { runtime.registry.finishUnit(); });
}

// The code stays, for work that is still queued at exit.
void __cudaUnregisterFatBinary(SourceUnit* /*unit*/) {}
}
#pragma GCC visibility pop
