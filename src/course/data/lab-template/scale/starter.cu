#include <gpu/gpu.h>

#include "lab.h"

void scale(const float* in, float* out, float factor, int n) {
  // TODO: write a kernel, and launch it with a thread for each element.
}
