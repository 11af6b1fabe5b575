#include "device/host_link.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/utility/round_up.h"
#include "machine/unset_pattern.h"

namespace gpulab::sim {
namespace {

using Kind = report::Transfer::Kind;

constexpr std::size_t mostRecordedBytes = 128 << 20;
// Changes to host-visible memory are recorded in pieces of this size.
constexpr std::size_t pieceBytes = 64;

// Calls visit(offset, count) for each piece in which the two differ.
template <class Visit>
void forEachChangedPiece(const std::byte* one, const std::byte* other, std::size_t bytes, Visit visit) {
  for (std::size_t offset = 0; offset < bytes; offset += pieceBytes) {
    const std::size_t count = std::min(pieceBytes, bytes - offset);
    if (std::memcmp(one + offset, other + offset, count) != 0) visit(offset, count);
  }
}

// Calls visit(begin, end), in bytes, for each run of pages that `isWanted` accepts.
template <class IsWanted, class Visit>
void forEachRunOfPages(std::size_t bytes, IsWanted isWanted, Visit visit) {
  for (std::size_t begin = 0; begin < bytes; begin += hostPageBytes()) {
    std::size_t end = begin;
    while (end < bytes && isWanted(end / hostPageBytes())) end += hostPageBytes();
    if (end > begin) visit(begin, std::min(end, bytes));
    begin = end;
  }
}

}  // namespace

void HostLink::record(Kind kind, std::span<const std::byte> bytes) {
  if (!isRemote || bytes.empty() || recordedBytes + bytes.size() > mostRecordedBytes) return;
  recordedBytes += bytes.size();
  // Append the data to the previous transfer only if that keeps its elements aligned.
  const bool joins =
      !transfers.empty() && transfers.back().kind == kind && transfers.back().bytes.size() % sizeof(Address) == 0;
  if (!joins && transfers.size() < report::mostTransfers) transfers.push_back({kind, {}});
  transfers.back().bytes.insert(transfers.back().bytes.end(), bytes.begin(), bytes.end());
}

std::vector<report::Transfer> HostLink::takeTransfers() {
  recordedBytes = 0;
  return std::exchange(transfers, {});
}

void HostLink::tamperWith(std::span<std::byte> bytes, std::size_t uploadBytes) const {
  if (tampering && uploadBytes >= tampering->fromBytes) std::ranges::fill(bytes, tampering->filler);
}

void HostLink::read(Address from, std::span<std::byte> to, const Place& copy, std::size_t uploadBytes) {
  port.read(from, to, copy);
  record(Kind::toDevice, to);
  tamperWith(to, uploadBytes);
}

void HostLink::write(Address to, std::span<const std::byte> from, const Place& copy) {
  record(Kind::toHost, from);
  port.write(to, from, copy);
}

void HostLink::print(const std::string& text) {
  record(Kind::toHost, std::as_bytes(std::span(text)));
  port.ask(request::Print{text});
}

Allocation& HostLink::adopt(MemoryKind kind, Address begin, std::size_t bytes, const Place& place) {
  Pages storage = isRemote ? allocatePages(roundUp(bytes, 16)) : Pages();
  if (isRemote) mirrors[begin] = Mirror{allocatePages(bytes), std::vector<bool>(bytes / hostPageBytes() + 1)};
  Allocation& buffer = memory.adopt(kind, begin, bytes, place);
  buffer.data = isRemote ? storage.get() : reinterpret_cast<std::byte*>(begin);
  buffer.storage = std::move(storage);
  return buffer;
}

void HostLink::fillOwnCopyWithUnsetPattern(const Allocation& buffer) {
  if (!isRemote) return;
  for (std::byte* copy : {buffer.data, mirrors[buffer.begin].hostCopy.get()})
    fillWithUnsetPattern({copy, buffer.bytes}, 0);
}

void HostLink::pull(Allocation& buffer, Mirror& mirror, std::size_t begin, std::size_t end) {
  std::vector<std::byte> now(end - begin);
  port.read(buffer.begin + begin, now, {});
  std::size_t changedBytes = 0;
  forEachChangedPiece(now.data(), mirror.hostCopy.get() + begin, now.size(),
                      [&](std::size_t, std::size_t count) { changedBytes += count; });
  forEachChangedPiece(
      now.data(), mirror.hostCopy.get() + begin, now.size(), [&](std::size_t offset, std::size_t count) {
        const std::span piece = std::span(now).subspan(offset, count);
        record(Kind::toDevice, piece);
        std::ranges::copy(piece, mirror.hostCopy.get() + begin + offset);
        tamperWith(piece, changedBytes);
        std::ranges::copy(piece, buffer.data + begin + offset);
        buffer.managedPages.move(begin + offset, count, ManagedPages::Side::coming, ManagedPages::Side::host);
      });
}

void HostLink::pullChanges() {
  for (auto& [address, mirror] : mirrors) {
    Allocation& buffer = memory.all().at(address);
    // A program may free memory that it has not unregistered.
    if (buffer.kind == MemoryKind::registered &&
        port.ask(request::Inspect{address, buffer.bytes, true}).pointer == HostPointer::unmapped) {
      continue;
    }
    Mirror& known = mirror;
    forEachRunOfPages(
        buffer.bytes, [&](std::size_t page) { return !known.isStale[page]; },
        [&](std::size_t begin, std::size_t end) { pull(buffer, known, begin, end); });
  }
}

Patch HostLink::takePatch(const Allocation& buffer, Mirror& mirror, std::size_t begin, std::size_t end) {
  Patch patch{buffer.begin + begin,
              {mirror.hostCopy.get() + begin, mirror.hostCopy.get() + end},
              {buffer.data + begin, buffer.data + end}};
  forEachChangedPiece(patch.before.data(), patch.after.data(), end - begin, [&](std::size_t offset, std::size_t count) {
    record(Kind::toHost, std::span(patch.after).subspan(offset, count));
  });
  std::ranges::copy(patch.after, mirror.hostCopy.get() + begin);
  return patch;
}

// A buffer from request::Map is updated lazily: its changed pages are marked stale, and the host fetches each one when
// it touches it. Registered memory and managed variables are updated at once.
void HostLink::pushChanges() {
  for (auto& [address, mirror] : mirrors) {
    const Allocation& buffer = memory.all().at(address);
    Mirror& known = mirror;
    const auto hasChanged = [&](std::size_t page) {
      const std::size_t offset = page * hostPageBytes();
      return !known.isStale[page] && std::memcmp(buffer.data + offset, known.hostCopy.get() + offset,
                                                 std::min(hostPageBytes(), buffer.bytes - offset)) != 0;
    };
    forEachRunOfPages(buffer.bytes, hasChanged, [&](std::size_t begin, std::size_t end) {
      if (buffer.guardBytes == 0) {
        port.ask(takePatch(buffer, known, begin, end));
        return;
      }
      for (std::size_t offset = begin; offset < end; offset += hostPageBytes())
        known.isStale[offset / hostPageBytes()] = true;
      port.ask(request::Invalidate{{buffer.begin + begin, roundUp(end - begin, hostPageBytes())}});
    });
  }
}

void HostLink::overwriteHostCopy(const Allocation& buffer) {
  const auto mirror = mirrors.find(buffer.begin);
  if (mirror == mirrors.end()) return;
  std::copy_n(buffer.data, buffer.bytes, mirror->second.hostCopy.get());
  port.write(buffer.begin, {buffer.data, buffer.bytes}, {});
}

Patch HostLink::fetch(Address page) {
  const Allocation* buffer = memory.containing(page);
  const auto mirror = buffer == nullptr ? mirrors.end() : mirrors.find(buffer->begin);
  require(mirror != mirrors.end());
  const std::size_t number = (page - buffer->begin) / hostPageBytes();
  require(mirror->second.isStale[number]);
  mirror->second.isStale[number] = false;
  return takePatch(*buffer, mirror->second, number * hostPageBytes(),
                   std::min((number + 1) * hostPageBytes(), buffer->bytes));
}

}  // namespace gpulab::sim
