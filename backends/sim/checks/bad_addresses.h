// Explains an address that device code may not use.
#pragma once

#include "machine/access.h"

namespace gpulab::sim {

// `region` is the one nearest to the address. The kernel goes on, so that the faulty threads can be counted; but if
// hardware would have noticed too, the launch ends in an error.
void reportBadAddress(const Step& step, const Region& region, int lane, Address address);

}  // namespace gpulab::sim
