#include "ptx/lower/lowering.h"

#include <algorithm>
#include <utility>

#include "base/language/phrase.h"

namespace gpulab::sim {
namespace {

using Kind = ParsedOperand::Kind;

// The two builds share their vtables, so one build may call a function that is defined only in the other.
int definedBuild(const Symbol& symbol, Build build) {
  const int wanted = static_cast<int>(build);
  return symbol.definitions[wanted] != nullptr ? wanted : 1 - wanted;
}

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

Modifiers::Modifiers(std::string_view opcode) {
  for (std::size_t start = 0; start <= opcode.size();) {
    const std::size_t end = std::min(opcode.find('.', start), opcode.size());
    parts.push_back(opcode.substr(start, end - start));
    start = end + 1;
  }
}

bool Modifiers::has(std::string_view modifier) const { return std::ranges::find(parts, modifier) != parts.end(); }

std::optional<int> Modifiers::which(std::initializer_list<std::string_view> choices) const {
  const auto* found = std::ranges::find_if(choices, [&](std::string_view choice) { return has(choice); });
  return found == choices.end() ? std::nullopt : std::optional<int>(found - choices.begin());
}

Space Modifiers::space() const {
  if (has("shared::cta")) return Space::shared;
  return static_cast<Space>(which({"global", "const", "shared", "local", "param"}).value_or(-1) + 1);
}

Lowering::Lowering(Program& program, Symbol& symbol, Build build, Function& function)
    : program(program),
      unit(*symbol.unit),
      build(build),
      module(unit.modules[definedBuild(symbol, build)]),
      parsed(*symbol.definitions[definedBuild(symbol, build)]),
      function(function) {}

FlowGraph Lowering::lower() {
  graph.registerCount = parsed.registers.size();
  newBlock();
  findLocalObjects();
  findBuiltinArguments();
  if (build == Build::checked)
    indexing = findArrayIndexing(parsed, [this](const ParsedOperand& at) { return arrayAt(at); });
  for (const Statement& next : parsed.statements) {
    if (!next.operands.empty() && next.operands[0].kind == Kind::label) blockOfStatement[next.operands[0].index] = 0;
  }
  for (auto& [label, block] : blockOfStatement) block = newBlock();
  for (std::uint32_t at = 0; at <= parsed.statements.size(); ++at) {
    if (const auto label = blockOfStatement.find(at); label != blockOfStatement.end()) startBlock(label->second);
    if (at < parsed.statements.size()) lowerStatement(parsed.statements[at]);
  }
  emit(parsed.isKernel ? Opcode::exit : Opcode::returnToCaller);
  // A statement that proved to be unsupported may have left an empty basic block. Every block needs a terminator.
  for (currentBlock = 0; currentBlock < graph.blocks.size(); ++currentBlock) {
    if (!graph.blocks[currentBlock].empty()) continue;
    emit(Opcode::trap);
    emit(Opcode::exit);
  }
  return std::move(graph);
}

void Lowering::lowerStatement(const Statement& next) {
  statement = &next;
  noteLine(next.line);
  if (next.followsNoUnroll) noUnrollBlock = currentBlock;
  const Modifiers modifiers(next.opcode);
  const bool isBranch = modifiers.name() == "bra" && !next.operands.empty() && next.operands[0].kind == Kind::label;
  const bool guarded = next.guard.kind == Kind::reg;
  if (isBranch) {
    const std::uint32_t after = newBlock();
    const std::uint32_t target = blockOfStatement[next.operands[0].index];
    if (guarded) {
      branch(next.guard, target, after);
    } else {
      emit(makeJump(target));
    }
    currentBlock = after;
    return;
  }

  std::uint32_t after = 0;
  if (guarded) {
    const std::uint32_t body = newBlock();
    after = newBlock();
    branch(next.guard, body, after);
    currentBlock = body;
  }
  try {
    if (next.malformed) unsupported();
    lowerUnguarded(modifiers);
  } catch (const UnsupportedPtx& problem) {
    emit(Opcode::unsupported).feature = problem.feature;
  }
  if (guarded) startBlock(after);
}

void Lowering::lowerUnguarded(const Modifiers& modifiers) {
  const std::string_view name = modifiers.name();
  if (!statement->operands.empty() && operand(0).kind == Kind::reg && parsed.registers[operand(0).index].stackPointer &&
      (name == "mov" || name == "cvta")) {
    return;  // The prologue. Uses of the stack pointer are resolved to objects instead.
  }
  if (name == "ld" || name == "ldu") return lowerLoad(modifiers);
  if (name == "st") return lowerStore(modifiers);
  if (name == "atom" || name == "red") return lowerAtomic(modifiers);
  if (name == "cp") return lowerAsyncCopy(modifiers);
  if (name == "ldmatrix") return lowerMatrixLoad(modifiers);
  if (name == "mbarrier") return lowerMbarrier(modifiers);
  if (name == "tex") return lowerTexture(modifiers);
  if (name == "mov") return lowerMove(modifiers);
  if (name == "cvta" || name == "isspacep") return lowerAddressConversion(modifiers);
  if (name == "call") return lowerCall();
  if (name == "membar" || name == "fence") return emitFence(modifiers);
  if (modifiers.has("warp") || isOneOf(name, {"shfl", "vote", "match", "redux", "activemask"}) ||
      modifiers.has("shfl")) {
    return lowerCollective(modifiers);
  }
  if (name == "bar" || name == "barrier" || statement->opcode == "gpulab.grid.sync") return lowerBarrier(modifiers);
  if (isOneOf(name, {"nanosleep", "prefetch", "prefetchu", "pmevent"})) return;  // They affect only timing.
  if (statement->opcode == "gpulab.uniform.b64") {
    if (build == Build::checked) emit(Opcode::requireUniform, {}, {read(operand(0), ValueType::bits64)});
  } else if (name == "trap" || name == "brkpt") {
    emit(Opcode::trap);
  } else if (name == "ret" || name == "exit") {
    emit(name == "ret" && !parsed.isKernel ? Opcode::returnToCaller : Opcode::exit);
    currentBlock = newBlock();
  } else {
    lowerCompute(modifiers);
  }
}

// Code from library headers, and code without line information, is attributed to the previous line of the user's code.
void Lowering::noteLine(const LineInfo& line) {
  const auto file = module.files.find(line.file);
  isInCub =
      file != module.files.end() && isLibraryFile(file->second) && file->second.find("/cub/") != std::string::npos;
  if (line.line != 0 && file != module.files.end() && !isLibraryFile(file->second)) {
    const SiteId previous = std::exchange(site, program.siteFor(file->second, line));
    if (program.line(previous).line != line.line) repeatKnownOverruns(program.line(site));
  }
}

std::uint32_t Lowering::newBlock() {
  graph.blocks.emplace_back();
  return graph.blocks.size() - 1;
}

void Lowering::startBlock(std::uint32_t block) {
  emit(makeJump(block));
  currentBlock = block;
}

void Lowering::branch(const ParsedOperand& guard, std::uint32_t taken, std::uint32_t otherwise) {
  const Operand predicate = resize({guard.index, false, parsed.registers[guard.index].wide}, false);
  Instruction& instruction = emit(Opcode::branch, {}, {predicate});
  instruction.target = guard.negated ? otherwise : taken;
  instruction.otherTarget = guard.negated ? taken : otherwise;
}

Instruction& Lowering::emit(Instruction instruction) {
  instruction.site = site;
  instruction.forbidsUnrolling = noUnrollBlock == currentBlock;
  return graph.blocks[currentBlock].emplace_back(std::move(instruction));
}

Instruction& Lowering::emit(Opcode opcode, std::vector<Operand> results, const std::vector<Operand>& sources) {
  Instruction instruction;
  instruction.opcode = opcode;
  instruction.resultCount = results.size();
  instruction.operands = std::move(results);
  instruction.operands.insert(instruction.operands.end(), sources.begin(), sources.end());
  return emit(std::move(instruction));
}

Operand Lowering::compute(std::string_view opcode, const std::vector<Operand>& sources) {
  std::vector<Operand> operands{graph.newRegister(laneBytes(operationNamed(opcode).results[0]) == 8)};
  operands.insert(operands.end(), sources.begin(), sources.end());
  return emit(makeCompute(opcode, std::move(operands))).operands[0];
}

void Lowering::unsupported() const { throw UnsupportedPtx{phrase("the PTX instruction `{}`", statement->opcode)}; }

}  // namespace gpulab::sim
