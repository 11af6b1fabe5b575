#include "device/modules.h"

#include <algorithm>
#include <utility>

namespace gpulab::sim {

ModuleId Modules::load(const operation::Load& load) {
  const auto known = std::ranges::find(trusted, load.ptx, &DeviceImage::checkedPtx);
  if (known == trusted.end()) host.record(report::Transfer::Kind::toDevice, std::as_bytes(std::span(load.ptx)));
  SourceUnit& unit = gpu.program.add(known != trusted.end() ? *known : DeviceImage{load.ptx});
  unit.isModule = load.isAtRunTime;
  units.push_back(&unit);
  for (const auto& variable : load.variables) hostCopies[{&unit, variable.name}] = variable;

  // The host may use a managed variable before it makes any call, so those get their initial values now.
  if (load.isAtRunTime || std::ranges::any_of(load.variables, &operation::Load::Variable::isManaged)) link();
  return units.size() - 1;
}

Address Modules::allocate(const Symbol& symbol) {
  const auto registered = hostCopies.find({symbol.unit, std::string(symbol.name)});
  const Address hostAddress = registered == hostCopies.end() ? 0 : registered->second.hostAddress;
  const std::size_t bytes = symbol.variable->bytes;
  if (bytes > gpu.profile.memoryBytes)
    throw UnsupportedPtx{phrase("a variable that is larger than the device's memory")};
  const bool isManaged = hostAddress != 0 && registered->second.isManaged && gpu.memory.isVacant(hostAddress, bytes);
  const MemoryKind kind = symbol.variable->space == Space::constant ? MemoryKind::constant : MemoryKind::variable;
  Allocation& allocation =
      isManaged ? host.adopt(MemoryKind::managed, hostAddress, bytes, {}) : gpu.memory.allocate(kind, bytes, {});
  allocation.isVariable = true;
  allocation.name = symbol.source.name;
  allocation.type = symbol.source.type;
  if (hostAddress != 0) variables[hostAddress] = allocation.begin;
  return allocation.begin;
}

// Variables start as zeros, so all their bytes count as written.
void Modules::initialize(Address address, std::span<const std::byte> bytes) {
  Allocation& allocation = gpu.memory.all().at(address);
  allocation.states.reset();
  allocation.noteChange();
  std::ranges::copy(bytes, allocation.data);
  host.overwriteHostCopy(allocation);
}

void Modules::link() {
  // Writing a managed variable's value can fault on the host, and the fault handler calls link() again.
  if (std::exchange(isLinking, true)) return;
  gpu.program.link({[this](const Symbol& symbol) { return allocate(symbol); },
                    [this](const Symbol& symbol, std::span<const std::byte> bytes) {
                      initialValues.emplace_back(symbol.address, std::vector(bytes.begin(), bytes.end()));
                      initialize(symbol.address, bytes);
                    }});
  isLinking = false;
}

void Modules::restoreVariables() {
  for (const auto& [address, bytes] : initialValues) {
    const Allocation& allocation = gpu.memory.all().at(address);
    std::fill_n(allocation.data, allocation.bytes, std::byte{0});
    initialize(address, bytes);
  }
}

const SourceUnit* Modules::unit(std::optional<ModuleId> module) const {
  return module && *module < units.size() ? units[*module] : nullptr;
}

std::optional<KernelId> Modules::findKernel(const SourceUnit& unit, const std::string& name) {
  link();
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

const LoadedKernel& Modules::kernel(KernelId id) const {
  require(id < kernels.size(), cudaErrorInvalidDeviceFunction);
  return kernels[id];
}

Allocation* Modules::variable(Address hostAddress) {
  link();
  const auto found = variables.find(hostAddress);
  return found == variables.end() ? nullptr : &gpu.memory.all().at(found->second);
}

std::optional<Address> Modules::deviceAddressOf(Address hostAddress) {
  link();
  const auto after = variables.upper_bound(hostAddress);
  if (after == variables.begin()) return std::nullopt;
  const auto [hostCopy, begin] = *std::prev(after);
  const std::size_t offset = hostAddress - hostCopy;
  const Allocation& allocation = gpu.memory.all().at(begin);
  return !allocation.isHostVisible() && offset < allocation.bytes ? std::optional(begin + offset) : std::nullopt;
}

}  // namespace gpulab::sim
