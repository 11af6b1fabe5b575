// The program's device code: its source files, the modules that it loads while it runs, and their variables.
#pragma once

#include "device/host_link.h"

namespace gpulab::sim {

struct LoadedKernel {
  const Kernel* checked = nullptr;
  const Kernel* counted = nullptr;  // Null unless counters or times are wanted.
};

class Modules {
 public:
  Modules(Gpu& gpu, HostLink& host) : gpu(gpu), host(host) {}

  // Registers an image that comes directly from the compiler. When the program loads the same checked PTX, the device
  // takes the rest of the image from here. Any other PTX is used as both builds. So the program cannot have one kernel
  // checked and a different kernel counted.
  void trust(DeviceImage image) { trusted.push_back(std::move(image)); }

  // These throw UnsupportedPtx.
  ModuleId load(const operation::Load& load);
  void link();

  // Null if there is no such module.
  const SourceUnit* unit(std::optional<ModuleId> module, int device);
  // Nothing if the module has no such kernel.
  std::optional<KernelId> findKernel(const SourceUnit& unit, const std::string& name);
  // For a launch from device code. Nothing if that is not the address of a kernel.
  std::optional<KernelId> kernelAt(Address address);
  [[nodiscard]] const LoadedKernel& kernel(KernelId id) const;

  // Finds a variable by the address of its host copy. Returns null if no variable has that address.
  Allocation* variable(Address hostAddress, int device);
  // Translates an address within the host copy of a __device__ or __constant__ variable to the device address.
  std::optional<Address> deviceAddressOf(Address hostAddress);
  void restoreVariables(int device);

 private:
  // Device 0 gets each module when it is loaded, and the others when they are first used.
  void copyModulesTo(int device);
  Address allocate(const Symbol& symbol);
  void initialize(Address address, std::span<const std::byte> bytes);

  Gpu& gpu;
  HostLink& host;
  std::vector<DeviceImage> trusted;
  std::array<std::vector<const SourceUnit*>, mostDevices> units;  // By device, and then by module.
  std::map<Address, std::optional<KernelId>> kernelsByAddress;
  std::vector<LoadedKernel> kernels;
  std::map<std::pair<const SourceUnit*, std::string>, operation::Load::Variable> hostCopies;
  std::map<Address, std::array<Address, mostDevices>> variables;  // Each device's address, by the host's.
  std::vector<std::pair<Address, std::vector<std::byte>>> initialValues;
  bool isLinking = false;
};

}  // namespace gpulab::sim
