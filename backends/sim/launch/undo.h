// Saves each page of global memory before a pass first writes to it, so that the pass can be undone.
#pragma once

#include "observers/observer.h"

namespace gpulab::sim {

// Bytes as they were. Those that were all the same, as most states and fresh buffers are, take no space.
class SavedBytes {
 public:
  void save(const void* bytes, std::size_t count, Arena& arena);
  void restore(void* bytes, std::size_t count) const;

 private:
  std::uint8_t* copy = nullptr;
  std::uint8_t filler = 0;
};

// The pages that a pass has written, by their address, as they are after it.
using WrittenPages = std::map<Address, std::vector<std::byte>>;

class UndoLog : public Observer {
 public:
  struct SavedPage {
    explicit SavedPage(const BufferPage& page) : page(page) {}

    const BufferPage& page;
    bool isSaved = false;
    SavedBytes data;
    SavedBytes state;
  };

  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), pass(pass), pages(pass) {}
    void undo();
    WrittenPages writtenPages();

    Pass& pass;
    PageStates<SavedPage> pages;
  };

  // A serial pass is never run again.
  UndoLog(const ObserverSetup& setup, Shared& shared)
      : Observer(setup, shared), shared(shared), mayBeUndone(block.pass.plan.isUndone || !block.pass.plan.isSerial) {}

  void pageWillChange(const Access& /*access*/, BufferPage& page) {
    SavedPage& saved = shared.pages.of(page, block);
    if (mayBeUndone && !saved.isSaved) save(saved);
  }

 private:
  void save(SavedPage& saved);

  Shared& shared;
  const bool mayBeUndone;
};

}  // namespace gpulab::sim
