// Sends and receives length-prefixed messages over a stream socket.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "base/system/descriptor.h"

namespace gpulab {

// The other end has closed, or did not answer in time.
// This is not a std::exception, so general handlers do not catch it.
struct ChannelClosed {};

class Channel {
 public:
  // Called before each read. It returns true when the descriptor is readable, or false to give up.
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
