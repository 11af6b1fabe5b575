#include "ptx/lower/array_indexing.h"

#include <set>

namespace gpulab::sim {
namespace {

using Kind = ParsedOperand::Kind;

// What is known of a register that is written once.
struct IndexFacts {
  NamedArray array;  // It points to the start of this, or of one of its rows.
  bool isRow = false;
  std::uint64_t scale = 1;  // It is an index times this.
  bool escapes = false;     // It is used other than as the address of a load or a store.
};

bool isArray(const DataType* type) { return type != nullptr && type->kind == DataType::Kind::array; }

void noteUses(const Statement& statement, std::vector<IndexFacts>& registers) {
  const bool isStore = statement.opcode.starts_with("st.");
  if (statement.opcode.starts_with("ld.")) return;
  for (std::size_t at = isStore || statement.operands.size() > 1 ? 1 : 0; at < statement.operands.size(); ++at) {
    if (statement.operands[at].kind == Kind::reg) registers[statement.operands[at].index].escapes = true;
  }
}

}  // namespace

ArrayIndexing findArrayIndexing(const ParsedFunction& function,
                                const std::function<NamedArray(const ParsedOperand&)>& arrayAt) {
  ArrayIndexing indexing;
  std::vector<IndexFacts> registers(function.registers.size());
  std::set<const Symbol*> dynamicArrays;
  for (const Statement& statement : function.statements) {
    noteUses(statement, registers);
    const std::vector<ParsedOperand>& operands = statement.operands;
    if (statement.malformed || operands.size() < 2 || operands[0].kind != Kind::reg) continue;
    const std::string_view opcode = statement.opcode;
    IndexFacts& result = registers[operands[0].index];
    const IndexFacts source = operands[1].kind == Kind::reg ? registers[operands[1].index] : IndexFacts();
    const ParsedOperand& last = operands.back();
    if (opcode == "mov.u64" && last.kind == Kind::name) {
      result.array = arrayAt(last);
    } else if (opcode == "cvta.shared.u64") {
      result.array = source.array;
    } else if (opcode == "add.u64" && last.kind == Kind::integer) {
      ParsedOperand address = operands[1];
      address.bits += last.bits;
      result.array = arrayAt(address);
    } else if (last.kind == Kind::integer && (opcode == "shl.b64" || opcode.starts_with("mul."))) {
      result.scale = opcode == "shl.b64" ? std::uint64_t{1} << last.bits % 64 : last.bits;
    } else if (opcode == "add.s64" && last.kind == Kind::reg) {
      const DataType* type = source.array.type;
      if (source.array.dynamicShared != nullptr) {
        dynamicArrays.insert(indexing.dynamicArrays[operands[0].index] = source.array.dynamicShared);
      } else if (isArray(type) && registers[last.index].scale == type->element->bytes) {
        if (source.isRow && !isArray(type->element))
          indexing.rows[operands[0].index] = {operands[1], last, type->bytes};
        result.array.type = type->element;
        result.isRow = true;
      }
    }
  }
  std::erase_if(indexing.rows, [&](const auto& address) { return registers[address.first].escapes; });
  if (dynamicArrays.size() < 2) indexing.dynamicArrays.clear();
  return indexing;
}

}  // namespace gpulab::sim
