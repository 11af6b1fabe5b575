#include "sandbox/user_lease.h"

#include <grp.h>
#include <pwd.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cstdio>
#include <fstream>

#include "base/system/error.h"

namespace gpulab::sandbox {
namespace {

// Neither Debian nor systemd allocates these IDs, and they fit in a container with 65536 IDs.
constexpr uid_t firstUser = 60600, userCount = 512;

bool usersAreMapped() {
  std::ifstream map("/proc/self/uid_map");
  if (!map) return true;
  for (std::uint64_t first = 0, outside = 0, count = 0; map >> first >> outside >> count;) {
    if (first <= firstUser && firstUser + userCount <= first + count) return true;
  }
  return false;
}

// Binding an abstract socket name works as a lock. It needs no file, and is released when the process ends.
bool claimUser(int socket, uid_t user) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  std::snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "gpulab-user-%u", user);
  return bind(socket, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
}

}  // namespace

UserLease::UserLease() {
  if (geteuid() != 0 || !usersAreMapped()) return;
  claim_ = Descriptor(orThrow(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "socket"));
  for (uid_t tried = 0; tried < userCount; ++tried) {
    user_ = firstUser + (getpid() + tried) % userCount;
    if (getpwuid(user_) == nullptr && getgrgid(user_) == nullptr && claimUser(claim_.get(), user_)) return;
  }
  throw Error(tr("no user id from {} to {} is free for a sandbox; run fewer tasks at once with --jobs", firstUser,
                 firstUser + userCount - 1));
}

}  // namespace gpulab::sandbox
