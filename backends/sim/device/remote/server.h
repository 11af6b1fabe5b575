// Serves a device to a program in another process, and to that program's judge. Every message from the program is
// treated as untrusted input.
#pragma once

#include "device/device.h"
#include "device/remote/messages.h"

namespace gpulab::sim::remote {

// Both throw ChannelClosed when the program has gone.
struct Connection {
  std::function<void(std::string_view)> send;
  std::function<std::string()> receive;
};

class Server : private HostPort {
 public:
  // The most operations that may be in progress at once. One nests in another when, say, a host function faults.
  static constexpr int deepestNesting = 4;

  Server(const DeviceSetup& setup, Connection program) : program_(std::move(program)), device_(setup, *this) {}

  void trust(DeviceImage image) { device_.modules.trust(std::move(image)); }

  // Carries out the program's next operation. Returns false if the program has ended or has sent an invalid message.
  bool serveProgram();
  // Takes a JudgeRequest and gives its Result, both in their wire form.
  std::string serveJudge(std::string_view request);

 private:
  HostAnswer ask(const HostRequest& request) override;
  void read(Address from, std::span<std::byte> to, const Place& copy) override;
  void write(Address to, std::span<const std::byte> from, const Place& copy) override;

  void carryOut(const AnyOperation& operation);
  Answer exchange(const FromDevice& question, bool mayFault);

  Connection program_;
  Device device_;
  int depth_ = 0;  // The number of operations in progress. At 0 the program cannot answer requests.
};

}  // namespace gpulab::sim::remote
