// Makes the current folder read-only, with all in it, until the end of a test.
#pragma once

#include <unistd.h>

#include "desk.h"

class ReadOnlyFolder {
 public:
  ReadOnlyFolder() { REQUIRE(gpulab::runProcess({.command = {"chmod", "-R", "a-w", "."}}).succeeded()); }
  ~ReadOnlyFolder() { gpulab::runProcess({.command = {"chmod", "-R", "u+w", "."}}); }

  // Root may write anywhere, unless it gives up that capability.
  static gpulab::ProcessOptions obeyedBy(gpulab::ProcessOptions options) {
    if (geteuid() == 0) {
      options.command.insert(options.command.begin(),
                             {"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"});
    }
    return options;
  }
};
