#include "host/unset_reads.h"

#include <mutex>
#include <set>
#include <unordered_map>

#include "host/call_stack.h"
#include "host/host_clocks.h"
#include "machine/unset_pattern.h"

namespace gpulab::sim::unset_reads {
namespace {

constexpr std::size_t mostLooseBytes = 1 << 16, mostCopies = 1 << 12;
constexpr int mostReportsOfAnInstruction = 16;
// In `to[i] = from[i]`, finding the address of `to[i]` may take some more reads.
constexpr int mostReadsBeforeCopy = 8;

struct Reader {
  Place place;
  int reports = 0;
};

struct Watch {
  std::mutex mutex;
  std::function<void(const operation::UnsetRead&)> listener;
  std::set<Address> looseBytes;
  std::unordered_map<Address, Reader> readers;  // By the address of the instruction.
  std::unordered_map<Address, Address> copies;  // Where each copy of an unset value came from.
};

Watch& theWatch() {
  static Watch& watch = *new Watch;  // Static destructors read memory.
  return watch;
}

// No loose byte lies outside these.
std::atomic<Address> looseBegin = UINT64_MAX, looseEnd = 0;

struct PendingRead {
  Reader* reader;
  Address address;
  bool isAlone;
  std::size_t bytes;
  std::array<std::byte, unsetWordBytes> value;
  int laterReads;
  Address writtenAt;  // By the first write after it, or 0.
};

thread_local PendingRead pending;

const std::byte* memoryAt(Address address) { return reinterpret_cast<const std::byte*>(address); }

bool mayBeLoose(Address address, std::size_t bytes) {
  return address < looseEnd.load(std::memory_order_relaxed) &&
         address + bytes > looseBegin.load(std::memory_order_relaxed);
}

bool areLoose(Address address, std::size_t bytes) {
  const std::scoped_lock lock(theWatch().mutex);
  for (Address at = address; at < address + bytes; ++at) {
    if (!theWatch().looseBytes.contains(at)) return false;
  }
  return true;
}

bool holdPattern(Address address, std::size_t bytes) {
  for (Address at = address; at < address + bytes; ++at) {
    if (*memoryAt(at) != unsetByteAt(at)) return false;
  }
  return true;
}

// The neighbours of a word are looked at only within its page, since the next one may not be mapped.
bool isAlone(Address word) {
  const Address inPage = word % watchedPageBytes;
  return (inPage == 0 || !holdsUnsetWord(memoryAt(word - unsetWordBytes))) &&
         (inPage == watchedPageBytes - unsetWordBytes || !holdsUnsetWord(memoryAt(word + unsetWordBytes)));
}

Address originOf(Address address) {
  const auto copy = theWatch().copies.find(address);
  return copy != theWatch().copies.end() ? copy->second : address;
}

[[gnu::noinline]] void noteSuspectRead(Address address, std::size_t bytes, Address code) {
  const Address word = address - address % unsetWordBytes;
  if (!holdPattern(address, bytes) || !(holdsUnsetWord(memoryAt(word)) || areLoose(address, bytes))) return;
  if (SimulatorAtWork::isOnThisThread()) return;
  settle();
  const bool isAloneInMemory = isAlone(word);
  const std::scoped_lock lock(theWatch().mutex);
  const auto [reader, isNew] = theWatch().readers.try_emplace(code);
  if (isNew) reader->second.place = currentHostPlace();
  if (reader->second.reports >= mostReportsOfAnInstruction) return;
  pending = {&reader->second, originOf(address), isAloneInMemory, std::min(bytes, unsetWordBytes), {}, 0, 0};
  for (std::size_t at = 0; at < pending.bytes; ++at) pending.value[at] = unsetByteAt(address + at);
  isOnePending = true;
}

}  // namespace

void setListener(std::function<void(const operation::UnsetRead&)> listener) {
  theWatch().listener = std::move(listener);
}

void watch(const std::vector<Address>& looseBytes) {
  const std::scoped_lock lock(theWatch().mutex);
  areWatched = true;
  if (theWatch().looseBytes.size() > mostLooseBytes) theWatch().looseBytes.clear();
  for (const Address byte : looseBytes) {
    theWatch().looseBytes.insert(byte);
    looseBegin = std::min(looseBegin.load(), byte);
    looseEnd = std::max(looseEnd.load(), byte + 1);
  }
}

void forgetLooseBytes(Address begin, std::size_t bytes) {
  if (!mayBeLoose(begin, bytes)) return;
  const std::scoped_lock lock(theWatch().mutex);
  std::set<Address>& loose = theWatch().looseBytes;
  loose.erase(loose.lower_bound(begin), loose.lower_bound(begin + bytes));
}

void noteRead(Address address, std::size_t bytes, Address code) {
  if (isOnePending && (pending.writtenAt != 0 || ++pending.laterReads > mostReadsBeforeCopy)) settle();
  if (*memoryAt(address) == unsetByteAt(address)) noteSuspectRead(address, bytes, code);
}

void noteWrite(Address address, std::size_t bytes) {
  if (isOnePending && pending.writtenAt != 0) settle();
  if (isOnePending) pending.writtenAt = address;
  forgetLooseBytes(address, bytes);
}

void noteUse(const void* begin, std::size_t bytes) {
  const std::size_t skipped = -reinterpret_cast<Address>(begin) % unsetWordBytes;
  if (!areWatched || bytes <= skipped || SimulatorAtWork::isOnThisThread()) return;
  settle();
  const std::span words(static_cast<const std::byte*>(begin) + skipped, bytes - skipped);
  if (const std::size_t found = findUnsetWord(words); found != words.size()) {
    const auto word = reinterpret_cast<Address>(&words[found]);
    theWatch().listener({word, isAlone(word), currentHostPlace()});
  }
}

void settle() {
  if (!std::exchange(isOnePending, false)) return;
  const PendingRead read = pending;
  const bool wasCopied =
      read.writtenAt != 0 && std::equal(read.value.begin(), read.value.begin() + read.bytes, memoryAt(read.writtenAt));
  if (!wasCopied) {
    ++read.reader->reports;
    return theWatch().listener({read.address, read.isAlone, read.reader->place});
  }
  const std::scoped_lock lock(theWatch().mutex);
  if (theWatch().copies.size() < mostCopies) theWatch().copies[read.writtenAt] = read.address;
}

}  // namespace gpulab::sim::unset_reads
