// Saves each page of global memory before a pass first writes to it, so that the pass can be undone.
#pragma once

#include <map>
#include <vector>

#include "observers/observer.h"

namespace gpulab::sim {

// A saved copy of some bytes. If all of them are equal, as in a new buffer, only one is stored.
struct SavedBytes {
  static SavedBytes of(std::span<const std::byte> bytes, SpillLog& log);
  void restore(std::span<std::byte> bytes, const SpillLog& log) const;

  std::size_t position = 0;
  bool isInLog = false;
  std::uint8_t filler = 0;
};

// The contents, after a pass, of the pages that it has written. The key is the page's address.
using WrittenPages = std::map<Address, std::vector<std::byte>>;

class UndoLog : public Observer {
 public:
  struct SavedPage {
    explicit SavedPage(const BufferPage& page) : page(page) {}

    const BufferPage& page;
    const SpillLog* log = nullptr;  // Null until the page is saved.
    SavedBytes data;
    SavedBytes states;
  };

  struct Shared : Observer::Shared {
    explicit Shared(Pass& pass) : Observer::Shared(pass), pass(pass), pages(pass) {}

    void undo();
    WrittenPages writtenPages();

    Pass& pass;
    PageStates<SavedPage> pages;
  };

  // A serial pass restarts only when the debugger goes back. Otherwise it saves pages only if its plan says to undo it.
  UndoLog(const ObserverSetup& setup, Shared& shared)
      : Observer(setup, shared),
        shared(shared),
        mayBeUndone(block.pass.plan.isUndone || !block.pass.plan.isSerial || block.gpu().debugLink != nullptr) {}

  void pageWillChange(BufferPage& page) {
    SavedPage& saved = shared.pages.of(page, block);
    if (mayBeUndone && saved.log == nullptr) save(saved);
  }

 private:
  void save(SavedPage& saved);

  Shared& shared;
  const bool mayBeUndone;
};

}  // namespace gpulab::sim
