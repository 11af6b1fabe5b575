#include "ptx/assembler/op_costs.h"

#include <algorithm>

namespace gpulab::sim {
namespace {

// An opcode such as "mul.wide.s32", or the name of a library function.
struct OpName {
  std::string_view text;

  [[nodiscard]] bool isAnyOf(std::initializer_list<std::string_view> names) const {
    return std::ranges::count(names, text.substr(0, text.find('.'))) != 0;
  }
  [[nodiscard]] bool has(std::string_view part) const { return text.find(part) != std::string_view::npos; }
  [[nodiscard]] bool isOfFloats() const { return has(".f16") || has(".bf16") || has(".f32") || has(".f64"); }
};

MachineOp on(Pipe pipe, float weight = 1) {
  MachineOp op;
  op.pipe = pipe;
  op.weight = weight;
  return op;
}

// From the machine code that CUDA 13 makes for sm_90.
bool hasBranches(std::string_view routine, bool isDouble) {
  const OpName name{routine.substr(0, routine.find(' '))};
  if (!name.text.starts_with("__nv_")) return name.isAnyOf({"div", "rcp", "sqrt"}) && name.text != "div.32";
  if (isDouble) return !name.isAnyOf({"__nv_hypot", "__nv_cbrt", "__nv_round", "__nv_sinpi", "__nv_cospi", "__nv_erf"});
  return name.isAnyOf({"__nv_sinf", "__nv_cosf", "__nv_tanf", "__nv_sincosf", "__nv_powf", "__nv_atan2f", "__nv_hypotf",
                       "__nv_fmodf", "__nv_log1pf", "__nv_erfinvf", "__nv_lgammaf", "__nv_tgammaf"});
}

// bench/timing/routines.cu measures each of these names.
MachineOp routine(std::string_view name, bool isDouble = false) {
  MachineOp op = on(Pipe::routine);
  op.routine = name;
  op.isDouble = isDouble;
  op.branches = hasBranches(name, isDouble);
  return op;
}

MachineOp division(OpName name, bool isInvariant) {
  if (name.has(".f64")) return routine("div.f64", true);
  if (name.has("64")) return routine("div.64");
  if (name.has(".f32")) return routine(isInvariant ? "div.f32 by an invariant" : "div.f32");
  return routine(isInvariant ? "div.32 by an invariant" : "div.32");
}

MachineOp libraryFunction(const Instruction& instruction, OpName name, bool isInvariant) {
  if (name.has("_as_") || name.has("loint") || name.has("hiint")) return on(Pipe::none);
  if (instruction.unit == Unit::none) return on(Pipe::logic);
  if (isInvariant && name.text == "__nv_powf") return routine("__nv_powf of a constant");
  if (isInvariant && name.text == "__nv_pow") return routine("__nv_pow of a constant", true);
  return routine(name.text, instruction.unit == Unit::fp64);
}

MachineOp conversion(OpName name) {
  // Only the conversions between float and the 16-bit types avoid the special function unit.
  const bool isNarrow = name.has(".f32") && (name.has("f16") || name.has("tf32"));
  if (isNarrow || name.text == "cvt.rn.f32.s32" || name.text == "cvt.rn.f32.u32") return on(Pipe::logic);
  return on(name.isOfFloats() ? Pipe::special : Pipe::logic);
}

MachineOp computation(const Instruction& instruction, bool isInvariant) {
  const OpName name{instruction.name};
  const bool isDouble = name.has(".f64");
  // The measured instruction is m16n8k16 on 16-bit values. Its rate doubles as the values get half as wide.
  if (instruction.unit == Unit::tensor) {
    const float slowness = isDouble ? 16 : name.has("tf32") ? 2 : name.has(".s32") ? 0.5 : 1;
    return on(Pipe::tensor, slowness * static_cast<float>(instruction.flopsPerLane) / (2 * 16 * 8 * 16.0F / laneGroup));
  }
  if (instruction.acrossLanes) return on(Pipe::none);  // It is a part of ldmatrix.
  if (instruction.unit == Unit::sfu) return on(Pipe::special, static_cast<float>(instruction.flopsPerLane));
  if (name.text.starts_with("__nv_")) return libraryFunction(instruction, name, isInvariant);
  if (name.isAnyOf({"div", "rem"})) return division(name, isInvariant);
  if (name.isAnyOf({"rcp"})) return routine(isDouble ? "rcp.f64" : "rcp.f32", isDouble);
  if (name.isAnyOf({"sqrt"})) return routine(isDouble ? "sqrt.f64" : "sqrt.f32", isDouble);
  if (name.isAnyOf({"cvt"})) return conversion(name);
  if (name.isAnyOf({"popc", "clz", "brev", "bfind"})) return on(Pipe::special);
  // These are modifiers of the operands of the next instruction.
  if (name.isAnyOf({"neg", "not"}) || (name.isAnyOf({"abs"}) && name.isOfFloats())) return on(Pipe::none);
  if (isDouble && !name.isAnyOf({"selp"})) return on(Pipe::fp64);
  if (name.has("f16")) return on(Pipe::fp16);
  if (name.isAnyOf({"add", "sub", "mul", "fma", "mad"}) && name.has(".f32")) return on(Pipe::fp32);
  const float words = name.has("64") ? 2 : 1;
  if (name.isAnyOf({"mul", "mad", "dp4a", "dp2a"}))
    return on(Pipe::multiply, name.has(".hi") ? 2 * words : words * words);
  return on(name.isAnyOf({"add", "sub", "shl"}) ? Pipe::add : Pipe::logic, words);
}

MachineOp collective(CollectiveKind kind) {
  if (isShuffle(kind)) return on(Pipe::shuffle);
  if (kind == CollectiveKind::sync) return on(Pipe::none);
  if (kind <= CollectiveKind::ballot) return on(Pipe::vote);
  return routine(kind <= CollectiveKind::matchAll ? "match" : "redux");
}

MachineOp access(const Instruction& instruction, Pipe pipe) {
  MachineOp op = on(instruction.isAsynchronous ? Pipe::asyncStore : pipe);
  op.bypassesL1 = instruction.strength >= Strength::volatileAccess;
  op.returnsValue = instruction.resultUsed;
  const auto kind = instruction.modeAs<AtomicKind>();
  op.retries = pipe == Pipe::atomic && (kind == AtomicKind::addFloat || kind == AtomicKind::addPacked);
  return op;
}

}  // namespace

IntegerOperation integerOperationOf(const Instruction& instruction) {
  if (instruction.opcode == Opcode::copy) return IntegerOperation::same;
  const OpName name{instruction.name};
  if (instruction.opcode != Opcode::compute || name.isOfFloats() || name.has(".pred") || name.has(".sat") ||
      name.has(".hi") || name.has(".cc")) {
    return IntegerOperation::none;
  }
  static constexpr std::pair<std::string_view, IntegerOperation> operations[] = {
      {"cvt", IntegerOperation::same},     {"add", IntegerOperation::add},         {"sub", IntegerOperation::subtract},
      {"mul", IntegerOperation::multiply}, {"mad", IntegerOperation::multiplyAdd}, {"shl", IntegerOperation::shiftLeft},
      {"or", IntegerOperation::bitOr},     {"and", IntegerOperation::bitAnd}};
  for (const auto& [known, operation] : operations) {
    if (name.isAnyOf({known})) return operation;
  }
  return IntegerOperation::none;
}

MachineOp machineOpFor(const Instruction& instruction, bool hasInvariantOperand) {
  switch (instruction.opcode) {
    case Opcode::compute: return computation(instruction, hasInvariantOperand);
    case Opcode::collective: return collective(instruction.modeAs<CollectiveKind>());
    case Opcode::load:
    case Opcode::loadFrame: return access(instruction, Pipe::load);
    case Opcode::store:
    case Opcode::storeFrame: return access(instruction, Pipe::store);
    case Opcode::atomic: return access(instruction, Pipe::atomic);
    case Opcode::texture: return on(Pipe::texture);
    case Opcode::commitCopies: return on(Pipe::commitCopies);
    case Opcode::waitForCopies: {
      MachineOp op = on(Pipe::waitForCopies);
      op.pendingGroups = instruction.offset;
      return op;
    }
    case Opcode::fence: return on(instruction.modeAs<FenceScope>() == FenceScope::device ? Pipe::fence : Pipe::add);
    case Opcode::barrier: return on(Pipe::barrier);
    case Opcode::gridBarrier: return on(Pipe::gridBarrier);
    case Opcode::partialBarrier:
    case Opcode::call:
    case Opcode::returnToCaller:
    case Opcode::branch: return on(Pipe::branch);
    default: return on(Pipe::add);
  }
}

}  // namespace gpulab::sim
