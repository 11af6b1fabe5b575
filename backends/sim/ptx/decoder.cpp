#include "ptx/decoder.h"

#include "ptx/lower/lowering.h"
#include "ptx/passes/passes.h"

namespace gpulab::sim {

void decodeFunction(Program& program, Symbol& symbol, Build build, Function& function) {
  FlowGraph graph = Lowering(program, symbol, build, function).lower();
  orderBlocks(graph);
  for (bool again = build == Build::checked; again;) {
    promoteLocals(graph);
    simplify(graph);
    again = resolveLocalAddresses(graph);
    if (again) simplify(graph);
  }
  if (build == Build::optimized) simplify(graph);
  markTestsAndSets(graph);
  function.liveRegisters = countLiveRegisters(graph);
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
