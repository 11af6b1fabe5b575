// All the device code of a process: links the source files, and decodes a kernel when it is first needed.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>

#include "driver/image.h"
#include "driver/library_files.h"
#include "ptx/code/addresses.h"
#include "ptx/code/flow_graph.h"
#include "ptx/parse/debug_info.h"

namespace gpulab::sim {

// Findings come from code that keeps every access of the source, and counters from optimised code.
enum class Build : std::uint8_t { checked, optimized };

struct SourceLine {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

std::string demangle(std::string_view name);

struct SourceUnit;

struct Symbol {
  std::string_view name;
  SourceUnit* unit = nullptr;
  Address address = 0;

  const ParsedVariable* variable = nullptr;
  SourceVariable source;

  std::array<const ParsedFunction*, 2> definitions{};  // By Build.
  std::array<std::unique_ptr<Function>, 2> functions;
  bool addressTaken = false;
  // The checked build before it is assembled, for inlining. It is null while it is being made.
  std::optional<std::unique_ptr<FlowGraph>> body;
};

struct SourceUnit {
  DeviceImage image;
  std::array<ParsedModule, 2> modules;  // By Build.
  DebugInfo debugInfo;
  std::unordered_map<std::string_view, Symbol*> symbols;
  int device = 0;
  bool isModule = false;  // The program loaded it while it ran.
};

struct SharedArray {
  const Symbol* symbol = nullptr;  // Null if the kernel does not use this array.
  std::size_t offset = 0;
};

struct KernelParameter {
  SourceVariable source;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

struct Kernel {
  std::string name;
  Build build = Build::checked;
  const Function* entry = nullptr;
  std::vector<KernelParameter> parameters;
  std::size_t parameterBytes = 0;
  std::vector<SharedArray> sharedArrays;  // By the number in their address.
  std::vector<const Symbol*> variables;
  std::set<SiteId> testAndSetSites;
  std::size_t staticSharedBytes = 0;
  std::size_t patternCount = 1;
  std::uint32_t maxThreads = 0;
  int registers = 0;
  int estimatedRegisters = 0;
  int estimatedSpillBytes = 0;  // Of one thread.
  bool registersFromPtxas = false;
  bool fromModule = false;
  const KernelResources* ptxas = nullptr;  // Null if ptxas was not run.
  bool hasOrderedAccesses = false;  // It has atomic or volatile accesses, so the order of its blocks is observable.
  bool hasFence = false;
  bool usesTiles = false;
  bool clearsBitsAtomically = false;
  bool needsOneHostThread = false;  // It uses the heap or a grid barrier, or launches kernels.
  bool isRepeatable = true;  // What it does depends only on its arguments and on memory: not on the clock or the heap.
};

// How many registers a thread may have, given the launch bounds.
int registerLimitOf(const ParsedFunction& function);
std::vector<KernelParameter> layOutParameters(const ParsedFunction& kernel);

// The mangled form of "void sum<4>(float*, int)" becomes "sum<4>".
std::string plainFunctionName(std::string_view mangled);

class Program {
 public:
  // The device allocates and initialises the variables in global and constant memory, through these callbacks.
  struct Loader {
    std::function<Address(const Symbol&)> allocate;
    std::function<void(const Symbol&, std::span<const std::byte>)> initialize;
  };

  explicit Program(int warpSize);

  // Each device has its own units, and so its own variables.
  SourceUnit& add(DeviceImage image, int device = 0);
  // Links the units that were added since the last call. Throws UnsupportedPtx.
  void link(const Loader& loader);

  // Null if the unit has no such kernel. Without an optimised build, the checked PTX stands in for it.
  const Kernel* kernel(const SourceUnit& unit, std::string_view name, Build build);
  // The function or kernel that has this address, or null.
  [[nodiscard]] const Symbol* symbolAt(Address address) const;
  // The target of an indirect call, or null.
  [[nodiscard]] const Function* functionAt(Address address, Build build) const;
  [[nodiscard]] const SourceLine& line(SiteId site) const { return sites[site]; }
  [[nodiscard]] std::size_t siteCount() const { return sites.size(); }
  [[nodiscard]] int warpSize() const { return lanes; }
  [[nodiscard]] const std::deque<SourceUnit>& allUnits() const { return units; }

  // For the debugger: the checked build keeps each variable in its frame, and each call and each loop as it is written.
  bool followsSource = false;

  // For the decoder.
  [[nodiscard]] Symbol* find(const SourceUnit& unit, std::string_view name) const;
  static Function& declare(Symbol& symbol, Build build);
  Address addressOf(Symbol& symbol);
  SiteId siteFor(const std::string& file, const LineInfo& line);

 private:
  void define(SourceUnit& unit);
  Symbol& symbolFor(SourceUnit& unit, std::string_view name, Linkage linkage);
  void place(Symbol& symbol, const Loader& loader);
  void initialize(const Symbol& symbol, const Loader& loader) const;
  void collectUses(Symbol& entry, Kernel& kernel);

  int lanes;
  std::deque<SourceUnit> units;
  std::size_t linkedUnits = 0;
  std::deque<Symbol> symbols;
  std::map<int, std::unordered_map<std::string_view, Symbol*>> visible;  // By device.
  std::vector<Symbol*> functions;
  std::uint32_t sharedArrayCount = 1;
  std::map<std::pair<const Symbol*, Build>, Kernel> kernels;
  std::deque<SourceLine> sites{1};
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::string>, SiteId> siteIds;
  ParsedVariable warpSizeVariable;
};

}  // namespace gpulab::sim
