// Whole messages over a stream socket, each after its length.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "base/system/descriptor.h"

namespace gpulab {

// The other end has gone, or did not answer in time. It is no std::exception, so that no error handler hides it.
struct ChannelClosed {};

class Channel {
 public:
  // Asked before each read. It returns once the descriptor can be read, or returns false to give up.
  using Wait = std::function<bool(int descriptor)>;

  Channel(Descriptor socket, std::size_t mostBytes) : socket_(std::move(socket)), mostBytes_(mostBytes) {}

  // Both throw ChannelClosed. A message of more than `mostBytes` throws MalformedMessage.
  void send(std::string_view message) const;
  std::string receive(const Wait& wait = {}) const;

  int descriptor() const { return socket_.get(); }

 private:
  void receiveInto(char* bytes, std::size_t count, const Wait& wait) const;

  Descriptor socket_;
  std::size_t mostBytes_;
};

// The two ends of a new connection.
std::pair<Descriptor, Descriptor> connectedSockets();

}  // namespace gpulab
