// The operators that cooperative groups offer for reduce and scan.
#pragma once

namespace cooperative_groups {

#define GPULAB_GROUP_OPERATOR(name, expression)                                   \
  template <class Value>                                                          \
  struct name {                                                                   \
    GPULAB_DEVICE Value operator()(Value a, Value b) const { return expression; } \
  }
GPULAB_GROUP_OPERATOR(plus, a + b);
GPULAB_GROUP_OPERATOR(less, (b < a ? b : a));
GPULAB_GROUP_OPERATOR(greater, (a < b ? b : a));
GPULAB_GROUP_OPERATOR(bit_and, (a & b));
GPULAB_GROUP_OPERATOR(bit_or, a | b);
GPULAB_GROUP_OPERATOR(bit_xor, a ^ b);
#undef GPULAB_GROUP_OPERATOR

}  // namespace cooperative_groups
