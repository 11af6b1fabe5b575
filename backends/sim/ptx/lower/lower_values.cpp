// Operands, and the instructions that compute with them.
#include <bit>

#include "base/language/phrase.h"
#include "ptx/lower/lowering.h"

namespace gpulab::sim {
namespace {

using Kind = ParsedOperand::Kind;

std::optional<int> specialRegisterNamed(std::string_view name) {
  static constexpr std::pair<std::string_view, SpecialRegister> names[] = {
      {"%tid", SpecialRegister::threadIndex},
      {"%ntid", SpecialRegister::blockSize},
      {"%ctaid", SpecialRegister::blockIndex},
      {"%nctaid", SpecialRegister::gridSize},
      {"%laneid", SpecialRegister::lane},
      {"%warpid", SpecialRegister::warpIndex},
      {"%nwarpid", SpecialRegister::warpCount},
      {"%smid", SpecialRegister::multiprocessor},
      {"%nsmid", SpecialRegister::multiprocessorCount},
      {"%lanemask_eq", SpecialRegister::lanesEqual},
      {"%lanemask_lt", SpecialRegister::lanesBelow},
      {"%lanemask_le", SpecialRegister::lanesUpTo},
      {"%lanemask_gt", SpecialRegister::lanesAbove},
      {"%lanemask_ge", SpecialRegister::lanesFrom},
      {"%clock", SpecialRegister::clock},
      {"%clock64", SpecialRegister::clock},
      {"%globaltimer", SpecialRegister::clock},
      {"%dynamic_smem_size", SpecialRegister::dynamicSharedBytes},
  };
  const int axis = name.ends_with(".y") ? 1 : name.ends_with(".z") ? 2 : 0;
  for (const auto& [known, special] : names) {
    if (name.substr(0, name.find('.')) == known) return static_cast<int>(special) + axis;
  }
  return std::nullopt;
}

std::uint64_t literalAs(const ParsedOperand& literal, ValueType type) {
  const bool isFloat = type == ValueType::float32 || type == ValueType::float64;
  const bool asWritten = !isFloat || (literal.kind == (type == ValueType::float32 ? Kind::float32 : Kind::float64));
  if (asWritten) return literal.bits;
  auto value = static_cast<double>(static_cast<std::int64_t>(literal.bits));
  if (literal.kind == Kind::float32) value = std::bit_cast<float>(static_cast<std::uint32_t>(literal.bits));
  if (literal.kind == Kind::float64) value = std::bit_cast<double>(literal.bits);
  if (type == ValueType::float64) return std::bit_cast<std::uint64_t>(value);
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

}  // namespace

const ParsedOperand& Lowering::operand(std::size_t position) const {
  if (position >= statement->operands.size()) unsupported();
  return statement->operands[position];
}

std::span<const ParsedOperand> Lowering::itemsOf(const ParsedOperand& operand) {
  return operand.kind == Kind::list ? std::span(operand.items) : std::span(&operand, 1);
}

Operand Lowering::read(const ParsedOperand& source, ValueType type) {
  const bool wide = laneBytes(type) == 8;
  if (const auto place = framePlace(source)) return resize(addressOf(*place), wide);
  switch (source.kind) {
    case Kind::reg: {
      const Operand value{source.index, false, parsed.registers[source.index].wide};
      return source.negated ? compute("not.pred", {value}) : resize(value, wide);
    }
    case Kind::local:  // A kernel's argument; the others are in the frame.
      return graph.constant(windowBase(Window::parameter) + kernelParameters[source.index].offset + source.bits, wide);
    case Kind::name: return readName(source, wide);
    case Kind::integer:
    case Kind::float32:
    case Kind::float64: return graph.constant(literalAs(source, type), wide);
    default: unsupported();
  }
}

// At the width of its register; a literal counts as 32 bits if it fits.
Operand Lowering::readNatural(const ParsedOperand& source) {
  const bool fitsNarrow = source.kind == Kind::integer && (source.bits >> 32 == 0 || source.bits == ~0ULL);
  return read(source, bitsOfWidth(source.kind == Kind::reg ? parsed.registers[source.index].wide : !fitsNarrow));
}

Operand Lowering::readName(const ParsedOperand& source, bool wide) {
  if (source.name == "WARP_SZ") return graph.constant(program.warpSize(), wide);
  if (const auto special = specialRegisterNamed(source.name)) {
    Instruction& instruction = emit(Opcode::special, {graph.newRegister(wide)});
    instruction.mode = *special;
    return instruction.operands[0];
  }
  Symbol* symbol = program.find(unit, source.name);
  if (symbol == nullptr) throw UnsupportedPtx{phrase("`{}`, which no device code defines", demangle(source.name))};
  if (symbol->variable != nullptr) function.references.push_back(symbol);
  return graph.constant(program.addressOf(*symbol) + source.bits, wide);
}

Operand Lowering::resize(Operand value, bool wide, bool isSigned) {
  if (value.wide == wide) return value;
  return compute(!wide ? "cvt.u32.u64" : isSigned ? "cvt.s64.s32" : "cvt.u64.u32", {value});
}

void Lowering::write(const ParsedOperand& destination, Operand value, bool isSigned) {
  if (destination.kind == Kind::ignored) return;
  if (destination.kind != Kind::reg) unsupported();
  const bool wide = parsed.registers[destination.index].wide;
  emit(makeCopy({destination.index, false, wide}, resize(value, wide, isSigned)));
}

void Lowering::lowerCompute(const Modifiers& modifiers) {
  if (modifiers.name() == "add" && operand(2).kind == Kind::integer) {
    ParsedOperand address = operand(1);
    address.bits += operand(2).bits;
    if (const auto place = framePlace(address)) return write(operand(0), addressOf(*place));
  }
  const Operation& operation = operationNamed(statement->opcode);
  const std::span<const ParsedOperand> destinations = itemsOf(operand(0));
  std::vector<Operand> operands;
  for (const ValueType type : operation.results) operands.push_back(graph.newRegister(laneBytes(type) == 8));
  std::size_t sourceCount = 0;
  for (const ParsedOperand& written : std::span(statement->operands).subspan(1)) {
    for (const ParsedOperand& source : itemsOf(written)) {
      if (sourceCount == operation.sources.size()) unsupported();
      operands.push_back(read(source, operation.sources[sourceCount++]));
    }
  }
  // `setp p|q` also gives the opposite of its comparison.
  const bool withOpposite = modifiers.name() == "setp" && destinations.size() == 2 && sourceCount == 2;
  if (sourceCount != operation.sources.size() || operands.size() > maxOperands ||
      (destinations.size() != operation.results.size() && !withOpposite)) {
    unsupported();
  }
  emit(makeCompute(operation, statement->opcode, operands));
  const bool isSigned = statement->opcode.find(".s") != std::string_view::npos;
  for (std::size_t at = 0; at < destinations.size(); ++at) {
    write(destinations[at], at < operation.results.size() ? operands[at] : compute("not.pred", {operands[0]}),
          isSigned);
  }
}

void Lowering::lowerMove(const Modifiers& modifiers) {
  const ParsedOperand& destination = operand(0);
  const ParsedOperand& source = operand(1);
  const std::size_t bits = 8 * typeBytes(modifiers.type());
  const bool wide = bits == 64;
  const std::string type = wide ? "64" : "32";
  if (destination.kind == Kind::list && source.kind == Kind::list) unsupported();

  if (destination.kind == Kind::list) {
    const Operand whole = read(source, bitsOfWidth(wide));
    for (std::size_t at = 0; at < destination.items.size(); ++at) {
      const Operand shift = graph.constant(at * bits / destination.items.size(), false);
      write(destination.items[at], at == 0 ? whole : compute("shr.u" + type, {whole, shift}));
    }
  } else if (source.kind == Kind::list) {
    Operand whole = graph.constant(0, wide);
    for (std::size_t at = 0; at < source.items.size(); ++at) {
      const std::size_t partBits = bits / source.items.size();
      Operand part = read(source.items[at], ValueType::bits32);
      part = compute("cvt.u" + type + ".u" + std::to_string(partBits), {part});
      if (at > 0) part = compute("shl.b" + type, {part, graph.constant(at * partBits, false)});
      whole = at == 0 ? part : compute("or.b" + type, {whole, part});
    }
    write(destination, whole);
  } else if (modifiers.type() == "pred" && source.kind == Kind::integer) {
    write(destination, graph.constant(source.bits != 0 ? 1 : 0, false));
  } else {
    const bool isFloat = modifiers.type() == "f32" || modifiers.type() == "f64";
    write(destination, read(source, !isFloat ? bitsOfWidth(wide) : wide ? ValueType::float64 : ValueType::float32));
  }
}

// Only shared memory has addresses of its own; in every other space they equal the generic ones.
void Lowering::lowerAddressConversion(const Modifiers& modifiers) {
  const Operand address = read(operand(1), ValueType::bits64);
  const Space space = modifiers.space();
  if (modifiers.name() == "cvta") {
    const Address base = windowBase(Window::shared);
    const Operand shift = graph.constant(modifiers.has("to") ? -base : base, true);
    return write(operand(0), space == Space::shared ? compute("add.u64", {address, shift}) : address);
  }
  const Operand window = compute("shr.u64", {address, graph.constant(56, false)});
  const auto isIn = [&](Window wanted) {
    return compute("setp.eq.u64", {window, graph.constant(static_cast<std::uint8_t>(wanted), true)});
  };
  if (space == Space::shared || space == Space::local) {
    return write(operand(0), isIn(space == Space::shared ? Window::shared : Window::local));
  }
  if (space != Space::global) unsupported();
  write(operand(0), compute("not.pred", {compute("or.pred", {isIn(Window::shared), isIn(Window::local)})}));
}

}  // namespace gpulab::sim
