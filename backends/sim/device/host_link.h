// All data that passes between the program's host code and the device goes through here.
//
// In the program's own process, the device uses pinned and managed memory in place. In another process it keeps its own
// copy, which it synchronises with the host's before and after work runs. So the host cannot change memory while a
// kernel runs, and the device knows exactly which data the host has sent and received.
#pragma once

#include "device/host_port.h"
#include "schema/device_session.h"

namespace gpulab::sim {

class HostLink {
 public:
  HostLink(HostPort& port, MemoryMap& memory, bool isRemote) : port(port), memory(memory), isRemote(isRemote) {}

  HostAnswer ask(const HostRequest& request) { return port.ask(request); }

  // For pageable memory. `uploadBytes` is the size of the whole copy, of which this may be one row.
  void read(Address from, std::span<std::byte> to, const Place& copy, std::size_t uploadBytes);
  void write(Address to, std::span<const std::byte> from, const Place& copy);
  void print(const std::string& text);

  // Adds a host-visible buffer at an address that no other buffer uses. Throws std::bad_alloc.
  Allocation& adopt(MemoryKind kind, Address begin, std::size_t bytes, const Place& place);
  void fillOwnCopyWithUnsetPattern(const Allocation& buffer);
  // Call this before the buffer is released.
  void detach(const Allocation& buffer) { mirrors.erase(buffer.begin); }

  [[nodiscard]] bool keepsOwnCopies() const { return isRemote; }
  // These do nothing in the program's own process.
  void pullChanges();
  void pushChanges();
  void overwriteHostCopy(const Allocation& buffer);
  Patch fetch(Address page);

  // Records a transfer for the judge. Only a device in another process keeps this record.
  void record(report::Transfer::Kind kind, std::span<const std::byte> bytes);
  std::vector<report::Transfer> takeTransfers();
  std::optional<report::UploadOverride> tampering;

 private:
  struct Mirror {
    Pages hostCopy;             // The host's contents at the last synchronisation.
    std::vector<bool> isStale;  // By page: the host must fetch it before it can use it.
  };

  void pull(Allocation& buffer, Mirror& mirror, std::size_t begin, std::size_t end);
  Patch takePatch(const Allocation& buffer, Mirror& mirror, std::size_t begin, std::size_t end);
  void tamperWith(std::span<std::byte> bytes, std::size_t uploadBytes) const;

  HostPort& port;
  MemoryMap& memory;
  const bool isRemote;
  std::map<Address, Mirror> mirrors;
  std::vector<report::Transfer> transfers;
  std::size_t recordedBytes = 0;
};

}  // namespace gpulab::sim
