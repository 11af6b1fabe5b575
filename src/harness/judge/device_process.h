// The judge's connection to a simulated device. The device runs in its own process, which runs none of the student's
// host code. So the judge can trust its findings, its counters and its memory.
#pragma once

#include <optional>

#include "base/system/channel.h"
#include "base/system/wire.h"
#include "harness/protocol/job.h"
#include "schema/device_session.h"

namespace gpulab::harness {

class DeviceProcess {
 public:
  // `programSocket` is one end of a connection, whose other end the worker gets.
  DeviceProcess(const Job& job, const Descriptor& programSocket);

  Process& process() { return process_; }

  // Returns nothing if the device has exited or does not answer in time.
  template <class Request>
  std::optional<typename Request::Result> ask(Request request, const TimeIsUp& timeIsUp) try {
    channel_.send(toWire(report::JudgeRequest(std::move(request))));
    return fromWire<typename Request::Result>(
        channel_.receive([&](int socket) { return process_.waitToRead(socket, timeIsUp); }));
  } catch (const ChannelClosed&) {
    return std::nullopt;
  }

  // Returns the lines that the device has added to its report since the last call.
  std::string takeReport();

 private:
  DeviceProcess(const Job& job, const Descriptor& programSocket, std::pair<Descriptor, Descriptor> judgeSockets);

  Descriptor report_;
  std::uint64_t reportOffset_ = 0;
  Channel channel_;
  Process process_;
};

}  // namespace gpulab::harness
