// For a page of shared memory: logs the accesses since the last barrier, as long as no word that one thread has written
// is used by another.
#pragma once

#include <vector>

#include "observers/checks/access_log.h"

namespace gpulab::sim {

class IntervalLog {
 public:
  explicit IntervalLog(std::size_t pageBytes) : pageBytes_(pageBytes) {}

  // Returns false if it cannot log the access. The caller must then drain the log into the cells, and check the access.
  bool add(const OrderedAccess& ordered, LaneMask lanes, bool writes);
  // Logs a load if the interval has had only loads so far, which is the common case and needs no check.
  bool addQuietRead(const OrderedAccess& ordered);

  // Visits each thread's access, and empties the log.
  template <class Visit>
  void drain(Visit visit) {
    for (const Entry& entry : entries_) {
      forEachLane(entry.lanes, [&](int lane) {
        Epoch epoch = entry.epoch;
        epoch.thread += lane;
        visit(LoggedAccess{epoch, interval_.second, offsetOf(entry, lane), entry.bytes, entry.writes});
      });
    }
    entries_.clear();
  }

 private:
  struct Entry {
    Epoch epoch;  // Of the warp's first lane.
    LaneMask lanes;
    std::uint32_t list;  // If the lanes' distances from the origin are listed: where they start.
    std::uint16_t origin;
    std::uint16_t stride;
    std::uint8_t bytes;
    bool writes : 1;
    bool areListed : 1;
  };
  // A thread's number plus 1, or one of these.
  using Tag = std::uint16_t;
  static constexpr Tag nobody = 0, several = UINT16_MAX;

  [[nodiscard]] std::uint16_t offsetOf(const Entry& entry, int lane) const {
    return (entry.origin + (entry.areListed ? distances_[entry.list + lane] : lane * entry.stride)) % watchedPageBytes;
  }
  void enterInterval(const HappensBefore& order);
  void append(const OrderedAccess& ordered, LaneMask lanes, bool writes);
  // Returns false if the entry conflicts with the earlier ones.
  bool tag(const Entry& entry);

  std::size_t pageBytes_;
  std::pair<std::uint32_t, std::uint32_t> interval_;  // The block, and the time of its last barrier.
  std::vector<Entry> entries_;
  std::vector<std::uint16_t> distances_;
  std::size_t listedCount_ = 0;
  bool hasEnded_ = false;

  // Reads alone cannot race, so these are filled in only from the first write on.
  std::size_t taggedEntries_ = 0;
  int unitBits_ = 2;  // There is a pair of tags for each unit of the smallest size that has been accessed.
  std::vector<Tag> writers_, readers_;
};

}  // namespace gpulab::sim
