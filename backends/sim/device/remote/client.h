// The program's end of its connection to a device in another process.
#pragma once

#include "base/system/channel.h"
#include "device/remote/messages.h"

namespace gpulab::sim::remote {

class Client {
 public:
  Client(Descriptor socket, HostPort& host) : channel_(std::move(socket), SIZE_MAX), host_(host) {}

  // Returns the operation's Result in its wire form. Throws ApiError or FatalError, as a device does.
  std::string carryOut(const AnyOperation& operation);

  [[nodiscard]] DeviceState state() const { return state_; }

 private:
  Reply awaitReply();

  Channel channel_;
  HostPort& host_;
  DeviceState state_;
};

}  // namespace gpulab::sim::remote
