// Where the cycles of a replay go: to which unit or kind of stall, and to which place in the source.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "ptx/code/schedule.h"
#include "schema/limiter.h"

namespace gpulab::sim {

using report::Limiter;

class Ledger {
 public:
  void charge(Limiter limiter, SiteId site, double cycles) {
    Account& account = accounts_[static_cast<int>(limiter)];
    account.total += cycles;
    if (site >= account.bySite.size()) account.bySite.resize(site + 1);
    account.bySite[site] += cycles;
  }

  [[nodiscard]] double total(Limiter limiter) const { return accounts_[static_cast<int>(limiter)].total; }
  [[nodiscard]] const std::vector<double>& bySite(Limiter limiter) const {
    return accounts_[static_cast<int>(limiter)].bySite;
  }

 private:
  struct Account {
    double total = 0;
    std::vector<double> bySite;
  };

  std::array<Account, report::limiterCount> accounts_;
};

// A unit that serves its requests one at a time, in the order in which they come.
class Server {
 public:
  // Returns when it begins.
  double serve(double arrival, double cycles) {
    const double start = std::max(arrival, freeAt_);
    freeAt_ = start + cycles;
    return start;
  }

 private:
  double freeAt_ = 0;
};

}  // namespace gpulab::sim
