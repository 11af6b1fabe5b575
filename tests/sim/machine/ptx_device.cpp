#include "sim/machine/ptx_device.h"

#include <sys/mman.h>

#include <cstring>
#include <numeric>

using namespace gpulab;
using namespace gpulab::sim;

HostAnswer BareHost::ask(const HostRequest& request) {
  if (const auto* print = std::get_if<request::Print>(&request)) printed += print->text;
  return {};
}

DeviceSetup smallDevice(int reportFile) {
  static const DeviceProfile profile = [] {
    DeviceProfile small = deviceProfiles().front();
    small.memoryBytes = 1 << 20;
    return small;
  }();
  return {{.profile = &profile, .counters = true, .pictures = true, .maxSteps = 5000, .comparesBuilds = true},
          {},
          {},
          reportFile};
}

PtxDevice::PtxDevice() : reportFile_(memfd_create("report", 0)), device_(smallDevice(reportFile_.get()), host) {
  std::vector<std::uint32_t> numbers(words);
  std::iota(numbers.begin(), numbers.end(), 0);
  const auto bytes = std::as_bytes(std::span(numbers));
  buffer_ =
      device_.handle(report::BeginCall{{{"buffer", sizeof numbers[0], {bytes.begin(), bytes.end()}, true}}, {}}).at(0);
}

bool PtxDevice::run(const std::string& ptx, std::uint32_t threads, std::uint32_t blocks) try {
  const ModuleId module = device_.carryOut(operation::Load{.ptx = ptx, .isAtRunTime = true});
  const auto kernel = device_.carryOut(operation::FindKernel{module, "kernel"});
  KernelWork launch{kernel.id, {blocks, 1, 1}, {threads, 1, 1}, 256, 256};
  for (const auto& [offset, bytes] : kernel.parameters) {
    launch.arguments.resize(offset + bytes);
    if (bytes == sizeof buffer_) std::memcpy(&launch.arguments[offset], &buffer_, bytes);
  }
  device_.carryOut(operation::Enqueue{{launch}});
  return device_.carryOut(operation::Wait{});
} catch (const ApiError&) {
  return false;
} catch (const FatalError&) {
  return false;
}

std::uint32_t PtxDevice::word(std::size_t index) {
  return reinterpret_cast<const std::uint32_t*>(device_.gpu.memory.containing(buffer_)->data)[index];
}

report::SimReport PtxDevice::report() const {
  report::SimReport report;
  report.read(fmt::format("/proc/self/fd/{}", reportFile_.get()));
  return report;
}

std::string kernelWith(const std::string& body) {
  return R"(.version 7.0
.file 1 "kernel.cu"
.entry kernel(.param .u64 buffer) {
  .reg .b32 %r<10>, %tid0;
  .reg .b64 %rd<10>, %own;
  .reg .f32 %f<10>;
  .reg .pred %p<10>;
  .loc 1 1 1
  mov.u32 %tid0, %tid.x;
  ld.param.u64 %own, [buffer];
  mad.wide.u32 %own, %tid0, 4, %own;
)" + body +
         "\n}\n";
}
