// The shadow of a buffer: a state for each byte, which says whether it is initialised. In most pages all bytes have
// the same state, and then only that one is stored.
#pragma once

#include <atomic>
#include <cstdint>

#include "machine/pages.h"

namespace gpulab::sim {

// Any other state of a byte is the origin of the undefined value that was stored there.
constexpr std::uint8_t neverWritten = 0;
constexpr std::uint8_t defined = 0xff;

// Several host threads may use it at once, but only one at a time may use a page that is being changed.
class ByteStates {
 public:
  explicit ByteStates(std::size_t bytes);
  ~ByteStates();
  ByteStates(const ByteStates&) = delete;
  ByteStates& operator=(const ByteStates&) = delete;

  [[nodiscard]] bool areAllDefined() const { return definedPages_.load(std::memory_order_relaxed) == pageCount_; }
  [[nodiscard]] bool isPageDefined(std::size_t page) const { return pageAt(page).common == defined; }
  // The states of a page's bytes, or null if they are all equal.
  [[nodiscard]] const std::uint8_t* detailsOf(std::size_t page) const { return pageAt(page).details; }
  [[nodiscard]] std::uint8_t at(std::size_t offset) const {
    const Page& page = pageAt(offset >> watchedPageBits);
    return page.details != nullptr ? page.details[offset % watchedPageBytes] : page.common;
  }
  // The first offset in [begin, end) whose byte is defined, or is not. `end` if there is none.
  [[nodiscard]] std::size_t find(std::size_t begin, std::size_t end, bool isDefined) const;

  // Lets the caller change the states of a page. After it has made bytes defined, it calls noteDefined().
  std::uint8_t* edit(std::size_t page);
  void noteDefined(std::size_t page, std::size_t bytes);

  void fill(std::size_t offset, std::size_t bytes, std::uint8_t state);
  void copyFrom(const ByteStates& source, std::size_t sourceOffset, std::size_t offset, std::size_t bytes);

 private:
  struct Page {
    std::uint8_t* details;
    std::uint8_t common;     // `neverWritten` while there are details.
    std::uint32_t progress;  // About how many of its bytes have been made defined.
  };

  [[nodiscard]] Page& pageAt(std::size_t page) const { return reinterpret_cast<Page*>(table_.get())[page]; }
  [[nodiscard]] std::size_t bytesOf(std::size_t page) const;
  void fillPage(std::size_t page, std::uint8_t state);

  std::size_t bytes_;
  std::size_t pageCount_;
  Pages table_;
  alignas(64) std::atomic<std::size_t> definedPages_ = 0;
  std::atomic<std::size_t> detailedPages_ = 0;
};

// Whether all of these states are `defined`.
bool areDefined(const std::uint8_t* states, std::size_t count);

}  // namespace gpulab::sim
