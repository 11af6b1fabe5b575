#include "machine/byte_states.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace gpulab::sim {
namespace {

// How many bytes lie between an offset and the end of its page.
std::size_t restOfPage(std::size_t offset) { return watchedPageBytes - offset % watchedPageBytes; }

}  // namespace

bool areDefined(const std::uint8_t* states, std::size_t count) {
  return count == 0 || (*states == defined && std::memcmp(states, states + 1, count - 1) == 0);
}

ByteStates::ByteStates(std::size_t bytes)
    : bytes_(bytes),
      pageCount_((bytes + watchedPageBytes - 1) / watchedPageBytes),
      table_(allocatePages(pageCount_ * sizeof(Page))) {}

ByteStates::~ByteStates() {
  for (std::size_t page = 0; detailedPages_ != 0; ++page) {
    if (pageAt(page).details != nullptr) fillPage(page, neverWritten);
  }
}

std::size_t ByteStates::bytesOf(std::size_t page) const {
  return std::min(watchedPageBytes, bytes_ - page * watchedPageBytes);
}

std::size_t ByteStates::find(std::size_t begin, std::size_t end, bool isDefined) const {
  for (std::size_t offset = begin; offset < end; ++offset) {
    if ((at(offset) == defined) == isDefined) return offset;
    if (detailsOf(offset >> watchedPageBits) == nullptr) offset += restOfPage(offset) - 1;
  }
  return end;
}

[[gnu::noinline]] void ByteStates::fillPage(std::size_t page, std::uint8_t state) {
  const Page old = std::exchange(pageAt(page), {nullptr, state, 0});
  if (old.details != nullptr) --detailedPages_;
  if ((old.common == defined) != (state == defined)) state == defined ? ++definedPages_ : --definedPages_;
  delete[] old.details;
}

std::uint8_t* ByteStates::edit(std::size_t page) {
  Page& entry = pageAt(page);
  if (entry.details != nullptr) return entry.details;
  auto* details = new std::uint8_t[bytesOf(page)];
  std::memset(details, entry.common, bytesOf(page));
  ++detailedPages_;
  if (entry.common == defined) --definedPages_;
  entry = {details, neverWritten, entry.common == defined ? static_cast<std::uint32_t>(bytesOf(page)) : 0};
  return details;
}

// A byte may be written twice, so the count only tells when to look.
void ByteStates::noteDefined(std::size_t page, std::size_t bytes) {
  Page& entry = pageAt(page);
  entry.progress += bytes;
  if (entry.progress < bytesOf(page)) return;
  if (areDefined(entry.details, bytesOf(page))) return fillPage(page, defined);
  entry.progress = bytesOf(page) - bytesOf(page) / 16;
}

void ByteStates::fill(std::size_t offset, std::size_t bytes, std::uint8_t state) {
  for (const std::size_t end = offset + bytes; offset < end; offset += restOfPage(offset)) {
    const std::size_t page = offset >> watchedPageBits, count = std::min(end - offset, restOfPage(offset));
    if (count == bytesOf(page)) {
      fillPage(page, state);
    } else if (detailsOf(page) != nullptr || pageAt(page).common != state) {
      std::memset(edit(page) + offset % watchedPageBytes, state, count);
      if (state == defined) noteDefined(page, count);
    }
  }
}

void ByteStates::copyFrom(const ByteStates& source, std::size_t sourceOffset, std::size_t offset, std::size_t bytes) {
  while (bytes != 0) {
    const std::size_t count = std::min({bytes, restOfPage(offset), restOfPage(sourceOffset)});
    if (const std::uint8_t* details = source.detailsOf(sourceOffset >> watchedPageBits)) {
      std::memmove(edit(offset >> watchedPageBits) + offset % watchedPageBytes,
                   details + sourceOffset % watchedPageBytes, count);
      noteDefined(offset >> watchedPageBits, count);
    } else {
      fill(offset, count, source.at(sourceOffset));
    }
    offset += count;
    sourceOffset += count;
    bytes -= count;
  }
}

}  // namespace gpulab::sim
