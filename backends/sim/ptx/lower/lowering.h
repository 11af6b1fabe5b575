// Turns a function's statements into instructions on numbered registers.
#pragma once

#include <initializer_list>
#include <optional>

#include "ptx/code/flow_graph.h"
#include "ptx/code/program.h"
#include "ptx/lower/array_indexing.h"

namespace gpulab::sim {

// An opcode taken apart at its dots.
class Modifiers {
 public:
  explicit Modifiers(std::string_view opcode);

  [[nodiscard]] std::string_view name() const { return parts.front(); }
  [[nodiscard]] std::string_view type() const { return parts.back(); }
  [[nodiscard]] bool has(std::string_view modifier) const;
  // The position in `choices` of the first one that is present.
  [[nodiscard]] std::optional<int> which(std::initializer_list<std::string_view> choices) const;
  [[nodiscard]] Space space() const;

 private:
  std::vector<std::string_view> parts;
};

class Lowering {
 public:
  Lowering(Program& program, Symbol& symbol, Build build, Function& function);

  FlowGraph lower();

 private:
  // A place in local memory.
  struct FramePlace {
    std::uint32_t object = 0;
    std::int64_t offset = 0;
  };

  // lowering.cpp
  void lowerStatement(const Statement& next);
  void lowerUnguarded(const Modifiers& modifiers);
  void noteLine(const LineInfo& line);
  void startBlock(std::uint32_t block);
  std::uint32_t newBlock();
  void branch(const ParsedOperand& guard, std::uint32_t taken, std::uint32_t otherwise);
  Instruction& emit(Instruction instruction);
  Instruction& emit(Opcode opcode, std::vector<Operand> results = {}, const std::vector<Operand>& sources = {});
  Operand compute(std::string_view opcode, const std::vector<Operand>& sources);
  [[noreturn]] void unsupported() const;

  // lower_values.cpp
  [[nodiscard]] const ParsedOperand& operand(std::size_t position) const;
  static std::span<const ParsedOperand> itemsOf(const ParsedOperand& operand);
  Operand read(const ParsedOperand& source, ValueType type);
  Operand readNatural(const ParsedOperand& source);
  Operand readName(const ParsedOperand& source, bool wide);
  Operand resize(Operand value, bool wide, bool isSigned = false);
  void write(const ParsedOperand& destination, Operand value, bool isSigned = false);
  void lowerCompute(const Modifiers& modifiers);
  void lowerMove(const Modifiers& modifiers);
  void lowerAddressConversion(const Modifiers& modifiers);

  // lower_memory.cpp
  void findLocalObjects();
  void splitDepot(const ParsedVariable& depot);
  [[nodiscard]] std::optional<FramePlace> framePlace(const ParsedOperand& address) const;
  [[nodiscard]] bool fitsObject(const std::optional<FramePlace>& place, int bytes) const;
  [[nodiscard]] NamedArray arrayAt(const ParsedOperand& address) const;
  Operand addressOf(FramePlace place);
  Operand baseOf(const ParsedOperand& address, Instruction& access);
  void lowerLoad(const Modifiers& modifiers);
  void lowerStore(const Modifiers& modifiers);
  void lowerAtomic(const Modifiers& modifiers);
  void lowerTexture(const Modifiers& modifiers);
  void requireAlignmentOfCopy(FramePlace place);
  void repeatKnownOverruns(const SourceLine& line);
  void fenceIfReleasing(const Modifiers& modifiers);
  void emitFence(const Modifiers& modifiers);

  // lower_tile_copies.cpp
  Instruction& emitWordAccess(Opcode opcode, Space space, const ParsedOperand& address,
                              const std::vector<Operand>& words);
  void lowerAsyncCopy(const Modifiers& modifiers);
  void lowerMatrixLoad(const Modifiers& modifiers);

  // lower_mbarrier.cpp
  Operand accessMbarrier(Opcode opcode, const Modifiers& modifiers, const ParsedOperand& address, Operand value = {});
  void lowerMbarrier(const Modifiers& modifiers);

  // lower_calls.cpp
  void findBuiltinArguments();
  void lowerCall();
  void lowerBuiltinCall(std::string_view name, std::span<const ParsedOperand> results,
                        std::span<const ParsedOperand> arguments);

  // lower_collectives.cpp
  void lowerBarrier(const Modifiers& modifiers);
  void lowerCollective(const Modifiers& modifiers);

  Program& program;
  const SourceUnit& unit;
  Build build;
  const ParsedModule& module;
  const ParsedFunction& parsed;
  Function& function;

  FlowGraph graph;
  std::uint32_t currentBlock = 0;
  std::map<std::uint32_t, std::uint32_t> blockOfStatement;
  std::optional<std::uint32_t> noUnrollBlock;
  const Statement* statement = nullptr;
  SiteId site = noSite;
  bool isInCub = false;

  std::vector<KernelParameter> kernelParameters;
  ArrayIndexing indexing;
  std::optional<std::uint32_t> depotLocal;
  std::map<std::int64_t, std::uint32_t> depotObjects;  // By their offset in the depot.
  // The arguments and results of library calls never reach memory. By the number of their frame variable.
  std::unordered_map<std::uint32_t, Operand> builtinArguments;
};

constexpr ValueType bitsOfWidth(bool wide) { return wide ? ValueType::bits64 : ValueType::bits32; }

}  // namespace gpulab::sim
