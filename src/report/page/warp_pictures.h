#pragma once

#include "report/page/html.h"
#include "schema/launch.h"

namespace gpulab::report {

struct Picture {
  std::string title;    // One line that says what it shows.
  std::string caption;  // How to read it.
  Html svg;
};

// Which lanes touched which sectors of global memory, or which banks of shared memory.
Picture accessPicture(const Access& access);

// The active lanes before a branch, and on each of its two paths.
Picture divergencePicture(const Divergence& divergence);

}  // namespace gpulab::report
