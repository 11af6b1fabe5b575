// Explains an address that device code may not use. The kernel goes on, so that the faulty threads can be counted; but
// if hardware would have noticed too, the launch ends in an error.
#pragma once

#include "observers/observer.h"

namespace gpulab::sim {

class AddressChecker : public Observer {
 public:
  using Observer::Observer;

  void blockStarted() { faultyAccesses = 0; }
  void badAddress(const Step& step, const Region& region, int lane, Address address);

 private:
  bool isHostMemory(Address address);

  std::uint64_t faultyAccesses = 0;
  std::map<Address, bool> hostPages;  // Asking the host may take a message to another process.
};

}  // namespace gpulab::sim
