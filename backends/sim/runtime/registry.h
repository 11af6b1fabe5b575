// Connects the host's kernels and variables, as the compiler registers them, with the device's.
#pragma once

#include <unordered_map>

#include "machine/device.h"

namespace gpulab::sim {

struct RegisteredKernel {
  const SourceUnit* unit = nullptr;
  std::string name;
  std::optional<std::size_t> maxDynamicSharedBytes;  // If the program has changed it.
};

class Registry {
 public:
  explicit Registry(Device& device) : device(device) {}

  void addKernel(const SourceUnit& unit, const void* stub, const char* name);
  void addVariable(const SourceUnit& unit, char* hostCopy, const char* name);
  // The host may use a managed variable before it makes any call, so these get their initial values now.
  void finishUnit();
  void restoreVariables();
  void link();

  // Null if the pointer is not one. They link the program first.
  RegisteredKernel* kernel(const void* stub);
  Allocation* variable(const void* hostCopy);
  // For an address in the host's copy of a device variable.
  std::optional<Address> deviceAddressOf(const void* hostAddress);

  std::vector<std::pair<const char*, const char*>> managedSections;

 private:
  Address allocate(const Symbol& symbol);
  void initialize(Address address, std::span<const std::byte> bytes);
  [[nodiscard]] bool isManaged(const char* hostCopy) const;

  Device& device;
  std::unordered_map<const void*, RegisteredKernel> kernels;
  std::map<std::pair<const SourceUnit*, std::string>, char*> hostCopies;
  std::map<const void*, Address> variables;
  std::vector<std::pair<Address, std::vector<std::byte>>> initialValues;
  bool hasUnlinkedManaged = false;
};

}  // namespace gpulab::sim
