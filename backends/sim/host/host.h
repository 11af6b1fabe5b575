// The program's side of the device's boundary: it does what the device asks of the program's process.
#pragma once

#include "device/host_port.h"
#include "host/page_guard.h"

namespace gpulab::sim {

class Host : public HostPort {
 public:
  HostAnswer ask(const HostRequest& request) override;
  void read(Address from, std::span<std::byte> to, const Place& copy) override;
  void write(Address to, std::span<const std::byte> from, const Place& copy) override;

  PageGuard pages;
  std::optional<Place> copyInProgress;  // While this is set, a fault means that the copy overruns its host buffer.
  bool isInHostFunction = false;

 private:
  struct Mapping {
    std::size_t bytes = 0;  // Whole pages.
    std::size_t guardBytes = 0;
  };

  HostAnswer answer(const request::Map& map);
  static HostAnswer answer(const request::Inspect& inspect);
  void answer(const request::Unmap& unmap);
  void answer(const request::Guard& guard);
  void answer(const request::Invalidate& invalidate) { pages.markStale(invalidate.pages); }
  static void answer(const Patch& patch) { applyPatch(patch, reinterpret_cast<std::byte*>(patch.begin)); }
  static void answer(const request::Print& print);
  static void answer(const request::WatchUnset& watch);
  void answer(const HostFunctionWork& work);

  std::map<Address, Mapping> mappings_;
  std::size_t mappingsMade_ = 0;
};

}  // namespace gpulab::sim
