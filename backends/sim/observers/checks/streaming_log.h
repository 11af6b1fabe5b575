// For a page of global memory: logs plain accesses in regular patterns, as long as no two threads conflict.
// Neighbouring threads share one entry even across blocks, so a kernel that streams through an array needs a few for
// each page.
#pragma once

#include <vector>

#include "observers/checks/access_log.h"

namespace gpulab::sim {

class StreamingLog {
 public:
  // Returns false if it cannot log the access. The caller must then drain the log into the cells, and check the access.
  bool add(const OrderedAccess& ordered, LaneMask lanes, bool writes);

  // Visits each thread's access, and empties the log.
  template <class Visit>
  void drain(const Launch& launch, Visit visit) {
    for (const Run& run : runs_) {
      for (int element = 0; element < run.count; ++element) visit(run.accessOf(element, launch));
    }
    runs_ = std::vector<Run>();
  }

 private:
  // A thread's place among all those of the grid. The rows are numbered through the slices.
  struct GridPlace {
    std::uint32_t column, row;
    bool operator==(const GridPlace&) const = default;
  };

  // Threads in a line of the grid access elements that are evenly spaced.
  struct Run {
    GridPlace first;
    std::uint32_t time, barrierTime;
    SiteId site;
    std::uint16_t begin, stride, count;
    std::uint8_t bytes;
    bool writes : 1;
    bool goesDown : 1;  // The line is a column.

    [[nodiscard]] int end() const { return begin + (count - 1) * stride + bytes; }
    [[nodiscard]] GridPlace placeOf(int element) const {
      return goesDown ? GridPlace{first.column, first.row + element} : GridPlace{first.column + element, first.row};
    }
    [[nodiscard]] bool isLike(const Run& other) const;
    [[nodiscard]] LoggedAccess accessOf(int element, const Launch& launch) const;
    // Appends the other run if it continues this one.
    bool extendBy(const Run& next);
  };

  enum class Overlap : std::uint8_t { none, sameThreads, otherThreads };
  static Overlap overlapOf(const Run& earlier, const Run& later);
  bool add(const Run& added);

  std::vector<Run> runs_;
  std::uint16_t highestEnd_ = 0;
  bool hasEnded_ = false;
};

}  // namespace gpulab::sim
