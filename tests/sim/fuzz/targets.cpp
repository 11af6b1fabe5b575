#include "sim/fuzz/targets.h"

#include <sys/mman.h>

#include "base/system/channel.h"
#include "base/system/wire.h"
#include "device/remote/server.h"
#include "sim/machine/ptx_device.h"

using namespace gpulab;
using namespace gpulab::sim;

void runAsPtx(std::string_view text) { PtxDevice().run(std::string(text), 40, 2); }

report::SimReport serveAsProgram(std::string_view bytes) {
  const auto receive = [&] {
    if (bytes.size() < 2) throw ChannelClosed{};
    const std::string_view message = bytes.substr(2, fromWire<std::uint16_t>(bytes));
    bytes.remove_prefix(2 + message.size());
    return std::string(message);
  };
  const Descriptor file(memfd_create("report", 0));
  DeviceSetup setup = smallDevice(file.get());
  setup.isRemote = true;
  remote::Server server(setup, {[](std::string_view) {}, receive});
  server.serveJudge(toWire(report::JudgeRequest(report::BeginCall{{{"array", 4, report::Bytes(256), false}}, {}})));
  while (!bytes.empty() && server.serveProgram()) continue;
  server.serveJudge(toWire(report::JudgeRequest(report::EndCall{})));

  report::SimReport report;
  report.read(fmt::format("/proc/self/fd/{}", file.get()));
  return report;
}

std::string asProgramBytes(const std::vector<remote::FromProgram>& messages) {
  std::string bytes;
  for (const remote::FromProgram& message : messages)
    bytes += toWire(static_cast<std::uint16_t>(toWire(message).size()), message);
  return bytes;
}

std::vector<std::string> sampleSessions() {
  using namespace operation;
  constexpr Address array = firstDeviceAddress, pinned = 0x7000'0000, pageable = 0x5000;
  const remote::Answer done, mapped{{pinned, 4096, HostPointer::mapped}}, contents{{}, report::Bytes(64)};
  const auto launchOn = [](Address address) {
    const auto arguments = std::as_bytes(std::span(&address, 1));
    return Enqueue{{KernelWork{0, {1, 1, 1}, {16, 1, 1}, 0, 0, false, {arguments.begin(), arguments.end()}}}};
  };
  const Load load{".global .u32 counter = 1;\n" + kernelWith("st.global.u32 [%own], %tid0;"),
                  {{"counter", 0x9000, false}}};
  const FindKernel find{0, "kernel"};
  Texture texture;
  texture.extent = {4, 4, 1};
  texture.rowBytes = 16;
  return {asProgramBytes(
              {load, find, launchOn(array), launchOn(array), Wait{}, FindBuffer{0x9000, true}, Query{1024}, Finish{}}),
          asProgramBytes({load, find, Allocate{MemoryKind::managed, 64}, mapped, launchOn(pinned), done,
                          HostFault{pinned, {}, true}, Enqueue{{PrefetchWork{pinned, 64, true}}}, done, contents, done,
                          done, Wait{}, done, contents, done, Fetch{pinned}, Free{MemoryKind::device, pinned}, done}),
          asProgramBytes({Enqueue{{CopyWork{{array, 64}, {pageable, 64}, {64}}}}, mapped,
                          Enqueue{{FillWork{{array, 32}, {16, 2}, 7, 4}}, {1}},
                          Enqueue{{CopyWork{{pageable, 64}, {array, 64}, {64}}}}, mapped, Wait{Wait::Mode::poll, {1}},
                          Wait{}, contents, done}),
          asProgramBytes({Allocate{MemoryKind::registered, 64, {}, pageable}, mapped, Enqueue{{HostFunctionWork{}}},
                          Wait{}, mapped, contents, Report{FindingKind::invalidCall, "a", "b", "c"}, done, mapped,
                          contents, Reset{}}),
          asProgramBytes({SetTexture{1, array, texture}, Allocate{MemoryKind::array, 64},
                          Enqueue{{LifetimeWork{array, true}}}, Wait{}, HostFault{array}})};
}
