// Calls to the program's own functions, and to those that the simulator provides.
#include "base/language/phrase.h"
#include "ptx/lower/lowering.h"

namespace gpulab::sim {
namespace {

using Kind = ParsedOperand::Kind;

// `call (result), target, (arguments)`, where both lists are optional.
struct CallParts {
  std::span<const ParsedOperand> results;
  const ParsedOperand* target = nullptr;
  std::span<const ParsedOperand> arguments;
};

CallParts partsOf(const Statement& call) {
  CallParts parts;
  for (const ParsedOperand& operand : call.operands) {
    if (operand.kind == Kind::list) {
      (parts.target == nullptr ? parts.results : parts.arguments) = operand.items;
    } else if (parts.target == nullptr) {
      parts.target = &operand;
    }
  }
  return parts;
}

}  // namespace

void Lowering::findBuiltinArguments() {
  for (const Statement& call : parsed.statements) {
    if (!call.opcode.starts_with("call")) continue;
    const CallParts parts = partsOf(call);
    if (parts.target == nullptr || parts.target->kind != Kind::name || program.find(unit, parts.target->name)) continue;
    for (const auto& list : {parts.results, parts.arguments}) {
      for (const ParsedOperand& item : list) {
        if (item.kind == Kind::local)
          builtinArguments[item.index] = graph.newRegister(parsed.locals[item.index].bytes == 8);
      }
    }
  }
}

void Lowering::lowerCall() {
  const CallParts parts = partsOf(*statement);
  if (parts.target == nullptr) unsupported();
  Instruction call;
  call.opcode = Opcode::call;
  call.mode = parts.results.size();
  for (const auto& list : {parts.results, parts.arguments}) {
    for (const ParsedOperand& item : list) {
      if (item.kind != Kind::local) unsupported();
      call.callObjects.push_back(item.index);
    }
  }
  if (parts.target->kind == Kind::reg) {
    function.callsIndirectly = true;
    call.operands = {read(*parts.target, ValueType::bits64)};
  } else if (Symbol* callee = program.find(unit, parts.target->name)) {
    if (callee->variable != nullptr) unsupported();
    function.references.push_back(callee);
    call.callee = &Program::declare(*callee, build);
  } else {
    return lowerBuiltinCall(parts.target->name, parts.results, parts.arguments);
  }
  emit(call);
}

void Lowering::lowerBuiltinCall(std::string_view name, std::span<const ParsedOperand> results,
                                std::span<const ParsedOperand> arguments) {
  const auto registersOf = [&](std::span<const ParsedOperand> items) {
    std::vector<Operand> registers;
    for (const ParsedOperand& item : items) registers.push_back(builtinArguments[item.index]);
    return registers;
  };
  struct Service {
    std::string_view name;
    Opcode opcode;
    std::size_t results;
    std::size_t arguments;
  };
  for (const Service& service :
       {Service{"vprintf", Opcode::print, 1, 2}, Service{"malloc", Opcode::allocate, 1, 1},
        Service{"free", Opcode::free, 0, 1}, Service{"__assertfail", Opcode::assertFail, 0, 5},
        Service{"gpulabSimLaunch", Opcode::launch, 0, 11}, Service{"__cxa_pure_virtual", Opcode::trap, 0, 0}}) {
    if (name == service.name && results.size() == service.results && arguments.size() == service.arguments) {
      emit(service.opcode, registersOf(results), registersOf(arguments));
      return;
    }
  }

  const std::optional<Operation> operation = findLibraryFunction(name);
  if (!operation || operation->results.size() != results.size() || operation->sources.size() != arguments.size()) {
    throw UnsupportedPtx{phrase("the device function `{}`, which none of the program's files defines", demangle(name))};
  }
  std::vector<Operand> operands{graph.newRegister(laneBytes(operation->results[0]) == 8)};
  for (const Operand& argument : registersOf(arguments)) {
    operands.push_back(resize(argument, laneBytes(operation->sources[operands.size() - 1]) == 8));
  }
  Instruction& computation = emit(makeCompute(*operation, name, operands));
  if (!operation->instruction.empty()) computation.name = operation->instruction;
  const Operand result = registersOf(results)[0];
  emit(makeCopy(result, resize(operands[0], result.wide)));
}

}  // namespace gpulab::sim
