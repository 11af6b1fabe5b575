// Where each value in global memory came from, over one call of a lab's function. It explains a wrong result.
#pragma once

#include <set>
#include <unordered_map>

#include "machine/access.h"
#include "observers/finding.h"

namespace gpulab::sim {

// What one value was computed from. The ids count from 1, and 0 is none.
struct ValueSources {
  std::array<std::uint32_t, 6>
      loads{};                  // In the order in which they ran. Of more, the first and the last three are kept.
  std::uint32_t nonFinite = 0;  // The operation that made its NaN or infinity.
  bool hasMoreLoads = false;

  void add(const ValueSources& other);
};

class ValueHistory {
 public:
  struct Thread {
    std::uint32_t launch = 0;
    std::uint32_t thread = 0;
    std::uint64_t block = 0;
    SiteId site = noSite;
  };
  struct Write {
    Thread writer;
    ValueSources sources;
    std::uint64_t order = 0;
    std::uint32_t atomicUpdates = 0;
    std::uint8_t bytes = 0;
    bool hasSources = false;
  };
  struct Load {
    SiteId site = noSite;
    std::uint32_t region = 0;
    std::uint64_t offset = 0, bits = 0;
    std::uint8_t bytes = 0;
    Thread writer{};  // Its site is none if no kernel has written the element.
  };
  struct NonFinite {
    Thread maker;
    std::string operation;  // With its operands and its result.
    bool isNan = false;
    std::uint32_t earlier = 0;  // The one that made an infinite operand.
  };
  using Writes = std::unordered_map<Address, Write>;

  // The latest write that covers the address, or null.
  static const Write* writeAt(const Writes& writes, Address address);

  void launchStarts(const Launch& launch) { launches_.push_back({launch.kernel->name, launch.grid, launch.block}); }
  [[nodiscard]] Thread threadOf(const Step& step, int lane) const;
  std::uint32_t idOf(const Region& region);
  // Following every value is slow, so in a long call only the writers are recorded from some point on.
  [[nodiscard]] bool followsValues() const;
  std::uint64_t nextOrder() { return ++order_; }
  // `from` is 0 for a fill, and for a source in pageable memory.
  void noteTransfer(Address to, Address from, std::size_t bytes, const Place& place) {
    transfers_.push_back({to, from, bytes, place, nextOrder()});
  }

  // `element` is the name of the one at `address`, in an array that starts at `arrayBegin`.
  [[nodiscard]] Finding explain(const std::string& element, Address address, Address arrayBegin,
                                std::size_t arrayBytes) const;

  Writes globalWrites;
  std::vector<Load> loads{1};
  std::vector<NonFinite> nonFinites{1};
  std::uint64_t steps = 0;

 private:
  struct LaunchShape {
    std::string kernel;
    Index3 grid, block;
  };
  struct Transfer {
    Address to, from;
    std::size_t bytes;
    Place place;
    std::uint64_t order;
  };

  [[nodiscard]] Phrase nameOf(const Thread& thread) const;
  [[nodiscard]] Phrase describe(const Load& load) const;
  void addWrite(Finding& finding, const std::string& element, const Write& write) const;
  void addNearestWrite(Finding& finding, Address address, Address begin, std::size_t bytes) const;

  std::vector<LaunchShape> launches_;
  std::vector<Transfer> transfers_;
  std::vector<Region> regions_;
  std::map<std::pair<std::size_t, Address>, std::uint32_t> regionIds_;  // By launch and start.
  std::set<std::string> names_;
  Allocation anyBuffer_;  // The kept regions point to this, since their own may be freed.
  std::uint64_t order_ = 0;
};

}  // namespace gpulab::sim
