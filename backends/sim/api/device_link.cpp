#include "api/device_link.h"

#include <dlfcn.h>
#include <fcntl.h>

namespace gpulab::sim {
namespace {

Path folderOfThisLibrary() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(folderOfThisLibrary), &library);
  return std::filesystem::absolute(library.dli_fname).parent_path();
}

int openReport() {
  const char* path = std::getenv("GPULAB_SIM_REPORT");
  if (path == nullptr || *path == '\0') return -1;
  const std::string failure = tr("cannot write the report {}", path);
  return orThrow(open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), failure.c_str());
}

}  // namespace

void exitAtOnce(int status) {
  std::fflush(nullptr);
  _exit(status);
}

DeviceLink::DeviceLink(HostPort& host) {
  if (const char* socket = std::getenv(report::deviceSocketVariable)) {
    remote_.emplace(Descriptor(static_cast<int>(std::strtol(socket, nullptr, 10))), host);
  } else {
    local_.emplace(DeviceSetup{settingsFromEnvironment(), folderOfThisLibrary(), fmt::format("/proc/{}/exe", getpid()),
                               openReport()},
                   host);
  }
}

}  // namespace gpulab::sim
