#include "ptx/decoder.h"

#include "ptx/assembler/assembler.h"
#include "ptx/lower/lowering.h"
#include "ptx/passes/passes.h"

namespace gpulab::sim {

void decodeFunction(Program& program, Symbol& symbol, Build build, Function& function) {
  FlowGraph graph = Lowering(program, symbol, build, function).lower();
  orderBlocks(graph);
  const ParsedFunction* optimized = build == Build::optimized ? symbol.definitions[static_cast<int>(build)] : nullptr;
  for (bool again = optimized == nullptr; again;) {
    promoteLocals(graph);
    simplify(graph);
    again = resolveLocalAddresses(graph);
    if (again) simplify(graph);
  }
  if (optimized != nullptr) simplify(graph);
  markTestsAndSets(graph);
  if (build == Build::optimized) {
    spreadReadOnly(graph);
    modelAssembler(graph, registerLimitOf(optimized != nullptr ? *optimized : *symbol.definitions[0]), function);
  } else {
    // ptxas needs a few registers in addition to the live values.
    function.liveRegisters = 4 + std::ranges::max(countLiveRegisters(graph, [](const Operand&) { return true; }));
  }
  assemble(graph, program.warpSize(), function);
  classifyLoads(function.code);
}

void markAddressesTaken(const Program& program, const SourceUnit& unit) {
  for (const ParsedModule& module : unit.modules) {
    for (const ParsedFunction& function : module.functions) {
      for (const Statement& statement : function.statements) {
        if (!statement.opcode.starts_with("mov") || statement.operands.size() != 2) continue;
        if (Symbol* symbol = program.find(unit, statement.operands[1].name)) symbol->addressTaken = true;
      }
    }
  }
}

}  // namespace gpulab::sim
