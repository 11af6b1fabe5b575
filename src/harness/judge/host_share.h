// Detects a call whose results were computed by host code, while its kernels only copied data.
//
// Counters cannot detect this, because such kernels still read all input and write all output. So we use the simulated
// device's log of transfers. The host did the work if it had access to the input, and the results came from the host.
// That means that they appear in data sent to the device, or are in host memory without having come from the device.
#pragma once

#include <span>

#include "schema/device_session.h"

namespace gpulab::harness {

struct ArrayContents {
  std::span<const std::byte> bytes;
  std::size_t elementBytes;
  bool isOnHost;
};

struct CallData {
  std::vector<ArrayContents> inputs{};
  std::vector<ArrayContents> results{};
  std::span<const report::Transfer> transfers{};
};

struct HostWork {
  double share = 0;  // The fraction of the results that the host computed.
  // The input started on the host and the results are small, so the host may only have added up the kernels' partial
  // results.
  bool mayBeFinalStep = false;
  // Enough data went to the host and back for the host to have done the work, perhaps in an encoded form.
  bool mayBeDisguised = false;
};

HostWork findHostWork(const CallData& call);

}  // namespace gpulab::harness
