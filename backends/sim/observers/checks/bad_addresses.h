// Reports an access to an invalid address. The kernel continues, so that all faulty threads are counted. If a GPU would
// have detected the access too, the launch ends with an error.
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
  std::map<Address, bool> hostPages;  // A cache, because asking the host may need a message to another process.
};

}  // namespace gpulab::sim
