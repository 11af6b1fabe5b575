// Records which bytes a kernel touches, if other work may run at the same time. device/stream_order.h compares them.
#pragma once

#include "observers/observer.h"

namespace gpulab::sim {

class FootprintRecorder : public Observer {
 public:
  struct PageTouches {
    explicit PageTouches(const BufferPage& page) : touched{page.allocation.begin, page.offset >> watchedPageBits, {}} {}
    TouchedPage touched;
  };

  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), pages(pass) {}
    void collect(Observations& observations);

    PageStates<PageTouches> pages;
  };

  FootprintRecorder(const ObserverSetup& setup, Shared& shared)
      : Observer(setup, shared), shared(shared), isActive(block.launch().mayOverlap && !block.pass.plan.isCounting) {}

  void pageAccessed(const Access& access, BufferPage& page, LaneMask lanes, LaneMask /*unchanged*/) {
    if (isActive) record(access, shared.pages.of(page, block).touched.touches, lanes);
  }

 private:
  static void record(const Access& access, std::vector<Touch>& touches, LaneMask lanes);

  Shared& shared;
  const bool isActive;
};

}  // namespace gpulab::sim
