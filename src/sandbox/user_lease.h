#pragma once

#include <sys/types.h>

#include "base/system/descriptor.h"

namespace gpulab::sandbox {

// Reserves a user ID that no account and no other sandbox uses. We need one because root ignores file permissions and
// process limits, and because sandboxes of the same user could read each other's files.
class UserLease {
 public:
  UserLease();

  // Zero unless we are root, and other users exist here.
  uid_t user() const { return user_; }

 private:
  Descriptor claim_;
  uid_t user_ = 0;
};

}  // namespace gpulab::sandbox
