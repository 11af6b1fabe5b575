// The API's connection to the device. The device is in this process, unless a judge has started it in another.
#pragma once

#include "base/system/wire.h"
#include "device/device.h"
#include "device/remote/client.h"

namespace gpulab::sim {

[[noreturn]] void exitAtOnce(int status);

class DeviceLink {
 public:
  // Throws std::runtime_error if a setting is wrong.
  explicit DeviceLink(HostPort& host);

  // Throws ApiError. It ends the process if the device says that the program cannot go on.
  template <class Operation>
  typename Operation::Result operator()(const Operation& operation) try {
    return local_ ? local_->carryOut(operation) : fromWire<typename Operation::Result>(remote_->carryOut(operation));
  } catch (const FatalError& fatal) {
    exitAtOnce(fatal.exitStatus);
  }

  [[nodiscard]] DeviceState state() const { return local_ ? local_->state() : remote_->state(); }

  // Passes an image to a device in this process. A device in another process gets its images from the judge.
  void offer(const DeviceImage& image) {
    if (local_) local_->modules.trust(image);
  }

 private:
  std::optional<Device> local_;
  std::optional<remote::Client> remote_;
};

}  // namespace gpulab::sim
