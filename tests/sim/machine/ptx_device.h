// A device in this process that runs PTX text, with no compiler and no API in between.
#pragma once

#include "base/system/descriptor.h"
#include "device/device.h"
#include "schema/sim_report.h"

// A host that has no memory, and keeps what kernels print.
class BareHost : public gpulab::sim::HostPort {
 public:
  gpulab::sim::HostAnswer ask(const gpulab::sim::HostRequest& request) override;
  void read(gpulab::sim::Address, std::span<std::byte>, const gpulab::sim::Place&) override {}
  void write(gpulab::sim::Address, std::span<const std::byte>, const gpulab::sim::Place&) override {}

  std::string printed;
};

// A small device with a short step budget, so that no input takes long. Its report goes to `reportFile`.
gpulab::sim::DeviceSetup smallDevice(int reportFile);

class PtxDevice {
 public:
  static constexpr std::size_t words = 256;

  PtxDevice();

  // Runs the kernel `kernel`, each of whose pointers leads to one buffer of `words` words, which start as 0, 1, 2...
  // Returns false if the device refuses the PTX or the launch.
  bool run(const std::string& ptx, std::uint32_t threads = 32, std::uint32_t blocks = 1);

  std::uint32_t word(std::size_t index);
  gpulab::report::SimReport report() const;

  BareHost host;

 private:
  gpulab::Descriptor reportFile_;
  gpulab::sim::Device device_;
  gpulab::sim::Address buffer_ = 0;
};

// A kernel with this body, in which %tid0 is the thread's index and %own the address of its word of the buffer.
// %r0 to %r9, %rd0 to %rd9, %f0 to %f9 and %p0 to %p9 are free.
std::string kernelWith(const std::string& body);
