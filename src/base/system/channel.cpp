#include "base/system/channel.h"

#include <sys/socket.h>

#include <algorithm>
#include <cstdint>

#include "base/system/wire.h"

namespace gpulab {

void Channel::send(std::string_view message) const {
  const std::string framed = toWire(std::uint64_t{message.size()}).append(message);
  for (std::string_view rest = framed; !rest.empty();) {
    const ssize_t count = ::send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) throw ChannelClosed();
    rest.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

void Channel::receiveInto(char* bytes, std::size_t count, const Wait& wait) const {
  for (std::size_t done = 0; done < count;) {
    if (wait && !wait(socket_.get())) throw ChannelClosed();
    const ssize_t received = recv(socket_.get(), bytes + done, count - done, 0);
    if (received == 0 || (received < 0 && errno != EINTR)) throw ChannelClosed();
    done += std::max<ssize_t>(received, 0);
  }
}

std::string Channel::receive(const Wait& wait) const {
  std::uint64_t length = 0;
  receiveInto(reinterpret_cast<char*>(&length), sizeof length, wait);
  if (length > mostBytes_) throw MalformedMessage("it is too large");
  std::string message(length, '\0');
  receiveInto(message.data(), length, wait);
  return message;
}

std::pair<Descriptor, Descriptor> connectedSockets() {
  int ends[2];
  orThrow(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), "socketpair");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace gpulab
