// The simulated device as a process of its own, for a judge. See schema/device_session.h.
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>

#include "base/system/channel.h"
#include "device/remote/server.h"

namespace {

using namespace gpulab;
using namespace gpulab::sim;

DeviceSetup setupFor(const Path& program) {
  DeviceSetup setup{settingsFromEnvironment(), std::filesystem::read_symlink("/proc/self/exe").parent_path(), program,
                    report::reportFileOfDevice, true};
  setup.settings.comparesBuilds = true;
  const char* libraries = std::getenv(report::allowedLibrariesVariable);
  setup.settings.allowedLibraries = libraries != nullptr ? libraries : "";
  if (std::getenv(report::keepOptimizedBuildVariable) != nullptr) setup.settings.keptBuild = Build::optimized;
  setup.settings.tracesValues = std::getenv(report::traceValuesVariable) != nullptr;
  if (const char* steps = std::getenv(report::estimateVariable)) {
    setup.settings.onlyEstimates = setup.settings.times = setup.settings.counters = true;
    setup.settings.checks = false;
    setup.settings.sampledSteps = std::stoull(steps);
  }
  return setup;
}

[[noreturn]] void serve(remote::Server& server, const Channel& judge, const Channel& program) {
  std::array sockets{pollfd{judge.descriptor(), POLLIN, 0}, pollfd{program.descriptor(), POLLIN, 0}};
  while (true) {
    if (poll(sockets.data(), sockets.size(), -1) < 0) continue;
    if (sockets[0].revents != 0) {
      judge.send(server.serveJudge(judge.receive()));
    } else if (!server.serveProgram()) {
      close(std::exchange(sockets[1].fd, -1));
    }
  }
}

}  // namespace

int main(int count, char** words) try {
  if (count < 2) throw std::runtime_error("usage: device PROGRAM IMAGE...");
  // Without a sandbox, this stops the program from using ptrace on this process. Close-on-exec keeps the sockets and
  // the report from any compiler that this process starts.
  prctl(PR_SET_DUMPABLE, 0);
  for (const int inherited : {report::judgeSocketOfDevice, report::programSocketOfDevice, report::reportFileOfDevice}) {
    orThrow(fcntl(inherited, F_SETFD, FD_CLOEXEC), "it must be started by a judge");
  }
  const Channel judge(Descriptor(report::judgeSocketOfDevice), SIZE_MAX);
  const Channel program(Descriptor(report::programSocketOfDevice), remote::mostMessageBytes);
  remote::Server server(setupFor(words[1]),
                        {[&](std::string_view message) { program.send(message); }, [&] { return program.receive(); }});
  for (const char* image : std::span(words, count).subspan(2)) server.trust(unpackImage(readFile(image).c_str()));
  serve(server, judge, program);
} catch (const ChannelClosed&) {
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "device: {}\n", error.what());
  return 2;
}
