#include "harness/judge/device_process.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include "schema/debugging.h"

namespace gpulab::harness {
namespace {

ProcessOptions withDebugger(ProcessOptions device, const Job& job) {
  if (!job.debugs) return device;
  device.descriptors[report::debugging::socketOfDevice] = report::debugging::socketOfDevice;
  device.environment[report::debugging::enableVariable] = "1";
  return device;
}

}  // namespace

DeviceProcess::DeviceProcess(const Job& job, const Descriptor& programSocket)
    : DeviceProcess(job, programSocket, connectedSockets()) {}

DeviceProcess::DeviceProcess(const Job& job, const Descriptor& programSocket,
                             std::pair<Descriptor, Descriptor> judgeSockets)
    : report_(orThrow(memfd_create("gpulab-report", MFD_CLOEXEC), "memfd_create")),
      channel_(std::move(judgeSockets.first), SIZE_MAX),
      process_(withDebugger({.command = job.device,
                             .environment = job.environment,
                             .descriptors = {{report::judgeSocketOfDevice, judgeSockets.second.get()},
                                             {report::programSocketOfDevice, programSocket.get()},
                                             {report::reportFileOfDevice, report_.get()}}},
                            job)) {}

// There is no size limit, because a program could otherwise hide a finding behind a flood of launches.
std::string DeviceProcess::takeReport() {
  struct stat status {};
  orThrow(fstat(report_.get(), &status), "fstat");
  std::string lines(status.st_size - reportOffset_, '\0');
  lines.resize(orThrow(pread(report_.get(), lines.data(), lines.size(), static_cast<off_t>(reportOffset_)),
                       "reading the report"));
  lines.erase(lines.rfind('\n') + 1);
  reportOffset_ += lines.size();
  return lines;
}

}  // namespace gpulab::harness
