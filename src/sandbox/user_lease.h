#pragma once

#include <sys/types.h>

#include "base/system/descriptor.h"

namespace gpulab::sandbox {

// A user id that no account and no other sandbox has. The kernel limits neither the processes nor the files of root,
// and sandboxes of one user could read each other's files.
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
