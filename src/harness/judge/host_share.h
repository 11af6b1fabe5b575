// Tells whether host code worked out a call's results, while its kernels only moved bytes.
//
// Counters cannot tell, since such kernels read all of the input and write all of the output. But the simulated device
// records what crosses between it and the host. The host did the work if it got to see the input, and the results then
// came from its side: they are in what it sent to the device, or they are in host memory without having come from
// there.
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
  double share = 0;  // Of the results.
  // The input began on the host and the results are few, so the host may only have added up the kernels' partial
  // results.
  bool mayBeFinalStep = false;
  // As much data went to the host and back as the work would need, though it is not the input and the results as they
  // are.
  bool mayBeDisguised = false;
};

HostWork findHostWork(const CallData& call);

}  // namespace gpulab::harness
