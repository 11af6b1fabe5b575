#include "arithmetic/operation.h"

#include <cstdlib>

#include "arithmetic/decoders.h"

namespace gpulab::sim {

bool hasWideVectors() {
#ifdef __x86_64__
  static const bool has = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                          __builtin_cpu_supports("bmi2") && std::getenv("GPULAB_SIM_NO_AVX2") == nullptr;
  return has;
#else
  return false;
#endif
}

ValueType valueTypeFor(Scalar type) {
  if (type == Scalar::f32) return ValueType::float32;
  if (type == Scalar::f64) return ValueType::float64;
  return bitsOf(type) == 64 ? ValueType::bits64 : ValueType::bits32;
}

MaybeOperation makeOperation(LaneFunction run, std::uint32_t variant, ValueType result,
                             std::initializer_list<ValueType> sources) {
  return Operation{.run = run, .variant = variant, .results = {result}, .sources = sources};
}

MaybeOperation costing(MaybeOperation operation, Unit unit, int flopsPerLane) {
  if (operation) {
    operation->unit = unit;
    operation->flopsPerLane = flopsPerLane;
  }
  return operation;
}

std::optional<Operation> findInstruction(std::string_view opcode) {
  const OpcodeText parsed(opcode);
  if (parsed.types.empty()) return std::nullopt;
  for (auto decode : {decodeBitwise, decodeInteger, decodeComparison, decodeFloating, decodeConversion,
                      decodeApproximate, decodeNarrow, decodeVideo, decodeMatrix}) {
    OpcodeText remaining = parsed;
    MaybeOperation operation = decode(remaining);
    if (operation && remaining.allTaken()) return operation;
  }
  return std::nullopt;
}

}  // namespace gpulab::sim
