#include "device/modules.h"

#include <algorithm>
#include <utility>

namespace gpulab::sim {

ModuleId Modules::load(const operation::Load& load) {
  const auto known = std::ranges::find(trusted, load.ptx, &DeviceImage::checkedPtx);
  if (known == trusted.end()) host.record(report::Transfer::Kind::toDevice, std::as_bytes(std::span(load.ptx)));
  SourceUnit& unit = gpu.program.add(known != trusted.end() ? *known : DeviceImage{load.ptx});
  unit.isModule = load.isAtRunTime;
  units[0].push_back(&unit);
  for (const auto& variable : load.variables) hostCopies[{&unit, variable.name}] = variable;

  // The host may use a managed variable before it makes any call, so those get their initial values now.
  if (load.isAtRunTime || std::ranges::any_of(load.variables, &operation::Load::Variable::isManaged)) link();
  return units[0].size() - 1;
}

void Modules::copyModulesTo(int device) {
  while (units[device].size() < units[0].size()) {
    const SourceUnit* original = units[0][units[device].size()];
    SourceUnit& copy = gpu.program.add(original->image, device);
    copy.isModule = original->isModule;
    units[device].push_back(&copy);
    for (const auto& [key, variable] : hostCopies) {
      if (key.first == original) hostCopies[{&copy, key.second}] = variable;
    }
  }
  link();
}

Address Modules::allocate(const Symbol& symbol) {
  const auto registered = hostCopies.find({symbol.unit, std::string(symbol.name)});
  const Address hostAddress = registered == hostCopies.end() ? 0 : registered->second.hostAddress;
  const std::size_t bytes = symbol.variable->bytes;
  if (bytes > gpu.profile.memoryBytes)
    throw UnsupportedPtx{phrase("a variable that is larger than the device's memory")};
  const int device = symbol.unit->device;
  // All devices share one managed variable.
  if (device != 0 && hostAddress != 0 && variables[hostAddress][0] == hostAddress)
    return variables[hostAddress][device] = hostAddress;
  const bool isManaged = hostAddress != 0 && registered->second.isManaged && gpu.memory.isVacant(hostAddress, bytes);
  const MemoryKind kind = symbol.variable->space == Space::constant ? MemoryKind::constant : MemoryKind::variable;
  Allocation& allocation = isManaged ? host.adopt(MemoryKind::managed, hostAddress, bytes, {})
                                     : gpu.memory.allocate(kind, bytes, {}, device);
  allocation.isVariable = true;
  allocation.name = symbol.source.name;
  allocation.type = symbol.source.type;
  if (hostAddress != 0) variables[hostAddress][device] = allocation.begin;
  return allocation.begin;
}

// Variables start as zeros, so all their bytes count as written. But a constant with no value is meant to be set.
void Modules::initialize(Address address, std::span<const std::byte> bytes) {
  Allocation& allocation = gpu.memory.all().at(address);
  const bool isToBeSet = allocation.kind == MemoryKind::constant && bytes.empty();
  allocation.states = isToBeSet ? std::make_unique<ByteStates>(allocation.bytes) : nullptr;
  allocation.noteChange();
  std::ranges::copy(bytes, allocation.data);
  host.overwriteHostCopy(allocation);
}

void Modules::link() {
  // Writing a managed variable's value can fault on the host, and the fault handler calls link() again.
  if (std::exchange(isLinking, true)) return;
  gpu.program.link({[this](const Symbol& symbol) { return allocate(symbol); },
                    [this](const Symbol& symbol, std::span<const std::byte> bytes) {
                      if (gpu.memory.all().at(symbol.address).device != symbol.unit->device) return;
                      initialValues.emplace_back(symbol.address, std::vector(bytes.begin(), bytes.end()));
                      initialize(symbol.address, bytes);
                    }});
  isLinking = false;
}

void Modules::restoreVariables(int device) {
  for (const auto& [address, bytes] : initialValues) {
    const Allocation& allocation = gpu.memory.all().at(address);
    if (allocation.device != device) continue;
    std::fill_n(allocation.data, allocation.bytes, std::byte{0});
    initialize(address, bytes);
  }
}

const SourceUnit* Modules::unit(std::optional<ModuleId> module, int device) {
  copyModulesTo(device);
  return module && *module < units[device].size() ? units[device][*module] : nullptr;
}

std::optional<KernelId> Modules::findKernel(const SourceUnit& unit, const std::string& name) {
  if (unit.isModule && !unit.symbols.contains(name)) return std::nullopt;
  LoadedKernel kernel{gpu.program.kernel(unit, name, Build::checked)};
  if (kernel.checked == nullptr) return std::nullopt;
  // A file that was compiled without --counters has no optimised build. A judge and a clock cannot do without one.
  const bool hasOptimizedBuild = !gpu.program.find(unit, name)->unit->image.optimizedPtx.empty();
  const Settings& settings = gpu.settings;
  if (settings.times || (settings.counters && (hasOptimizedBuild || settings.comparesBuilds))) {
    kernel.counted = gpu.program.kernel(unit, name, Build::optimized);
  }
  kernels.push_back(kernel);
  return kernels.size() - 1;
}

std::optional<KernelId> Modules::kernelAt(Address address) {
  const auto [entry, isNew] = kernelsByAddress.try_emplace(address);
  const Symbol* symbol = gpu.program.symbolAt(address);
  if (isNew && symbol != nullptr) entry->second = findKernel(*symbol->unit, std::string(symbol->name));
  return entry->second;
}

const LoadedKernel& Modules::kernel(KernelId id) const {
  require(id < kernels.size(), cudaErrorInvalidDeviceFunction);
  return kernels[id];
}

Allocation* Modules::variable(Address hostAddress, int device) {
  copyModulesTo(device);
  const auto found = variables.find(hostAddress);
  return found == variables.end() ? nullptr : &gpu.memory.all().at(found->second[device]);
}

std::optional<Address> Modules::deviceAddressOf(Address hostAddress) {
  link();
  const auto after = variables.upper_bound(hostAddress);
  if (after == variables.begin()) return std::nullopt;
  const Address hostCopy = std::prev(after)->first, begin = std::prev(after)->second[0];
  const std::size_t offset = hostAddress - hostCopy;
  const Allocation& allocation = gpu.memory.all().at(begin);
  return !allocation.isHostVisible() && offset < allocation.bytes ? std::optional(begin + offset) : std::nullopt;
}

}  // namespace gpulab::sim
