#include "observers/debugger/breakpoints.h"

#include <filesystem>

#include "observers/debugger/expression.h"
#include "observers/debugger/value_text.h"
#include "observers/describe.h"
#include "observers/finding_log.h"

namespace gpulab::sim {
namespace {

using report::debugging::Breakpoint;
using report::debugging::Coordinates;
using DebuggerStop = report::debugging::Stop;

bool isSameFile(const std::string& file, const std::string& wanted) {
  std::error_code missing;
  return file == wanted || file.ends_with('/' + wanted) || std::filesystem::equivalent(file, wanted, missing);
}

// Moves the breakpoint to the first line with code from its own on, within one function. Returns whether there is one.
bool moveToCode(Breakpoint& breakpoint, const Program& program) {
  std::optional<std::pair<std::uint32_t, std::string>> best;
  const auto wanted = static_cast<std::uint32_t>(breakpoint.line);
  for (const SourceUnit& unit : program.allUnits()) {
    const ParsedModule& module = unit.modules[static_cast<int>(Build::checked)];
    for (const auto& [number, file] : module.files) {
      if (!isSameFile(file, breakpoint.file)) continue;
      for (const ParsedFunction& function : module.functions) {
        bool startsEarlier = false;
        std::uint32_t first = UINT32_MAX;
        for (const Statement& statement : function.statements) {
          if (statement.line.file != number || statement.line.line == 0) continue;
          startsEarlier |= statement.line.line <= wanted;
          if (statement.line.line >= wanted && statement.line.column != 0) first = std::min(first, statement.line.line);
        }
        if (startsEarlier && first != UINT32_MAX && (!best || first < best->first)) best = {first, file};
      }
    }
  }
  if (best) breakpoint.line = static_cast<int>(best->first);
  if (best) breakpoint.file = std::filesystem::path(best->second).lexically_normal();
  return best.has_value();
}

bool isNamed(std::string name, const std::string& wanted) {
  if (name == wanted) return true;
  name = name.substr(0, name.find('<'));
  return name == wanted || name.ends_with("::" + wanted) || name.ends_with(' ' + wanted);
}

bool hasFunction(const Program& program, const std::string& wanted) {
  return std::ranges::any_of(program.allUnits(), [&](const SourceUnit& unit) {
    return std::ranges::any_of(unit.modules[0].functions, [&](const ParsedFunction& function) {
      return isNamed(plainFunctionName(function.name), wanted);
    });
  });
}

bool isChosen(const Coordinates& chosen, std::uint64_t index, const Index3& extent) {
  if (chosen.size() <= 1) return chosen.empty() || chosen[0] == index;
  Index3 padded{};
  std::copy_n(chosen.begin(), std::min(chosen.size(), padded.size()), padded.begin());
  return padded == unflatten(index, extent);
}

// A condition that cannot be evaluated stops the program, as in gdb.
std::optional<DebuggerStop> stopFor(const Breakpoint& breakpoint, const Step& step, LaneMask lanes) {
  if (!isChosen(breakpoint.block, step.block.index, step.block.launch().grid)) return std::nullopt;
  for (; lanes != 0; lanes &= lanes - 1) {
    DebuggerStop stop{.reason = DebuggerStop::Reason::breakpoint,
                      .breakpoint = breakpoint.id,
                      .thread = step.warp.firstThread + firstLane(lanes)};
    if (!isChosen(breakpoint.thread, stop.thread, step.block.launch().block)) continue;
    try {
      ThreadView view(step, firstLane(lanes));
      if (breakpoint.condition.empty() || holds(view, breakpoint.condition)) return stop;
    } catch (const DebuggerError& error) {
      stop.text = tr("the condition fails: {}", error.message);
      return stop;
    }
  }
  return std::nullopt;
}

}  // namespace

void Breakpoints::place(const Breakpoint& breakpoint, ThreadView view) {
  const SourceValue value = evaluate(view, breakpoint.watched);
  if (!value.address)
    throw DebuggerError{phrase("`{}` is in no memory: watch a variable or an element", breakpoint.watched)};
  Watch watch{*value.address, nullptr, value.type->bytes, {}, {}};
  const Region region = regionNear(view.step, watch.address);
  if (region.kind == RegionKind::none) throw DebuggerError{phrase("that element lies outside every array")};
  // A pointer's type may have been made for this expression only.
  if (const DataType* element = innermostElement(value.type); element->kind != DataType::Kind::pointer)
    watch.type = element;
  if (region.kind == RegionKind::shared || region.kind == RegionKind::local) watch.block = view.step.block.index;
  if (region.frame != nullptr) {
    watch.thread = view.step.warp.firstThread + view.lane;
    watch.function = region.frame->function;
  }
  watches_[breakpoint.id] = watch;
}

std::vector<report::debugging::Item> Breakpoints::set(const report::debugging::SetBreakpoints& request,
                                                      const Program& program, const StoppedBlock* stopped) {
  std::vector<report::debugging::Item> items;
  breakpoints_.clear();
  for (Breakpoint breakpoint : request.breakpoints) {
    report::debugging::Item& item = items.emplace_back();
    try {
      if (!breakpoint.watched.empty()) {
        if (stopped != nullptr && !watches_.contains(breakpoint.id)) place(breakpoint, stopped->viewOf(request.focus));
      } else if (!breakpoint.function.empty()) {
        if (!hasFunction(program, breakpoint.function))
          throw DebuggerError{phrase("device code has no function `{}`", breakpoint.function)};
      } else if (!moveToCode(breakpoint, program)) {
        throw DebuggerError{
            phrase("line {} has no device code, and the debugger stops only in kernels", breakpoint.line)};
      }
      item.line = breakpoint.line;
      breakpoints_.push_back(breakpoint);
    } catch (const DebuggerError& error) {
      item.value = error.message.text();
    }
  }
  return items;
}

std::optional<DebuggerStop> Breakpoints::hitAt(const Step& step, bool isEntry) {
  const SourceLine& line = step.block.gpu().program.line(step.site());
  for (const Breakpoint& breakpoint : breakpoints_) {
    if (!breakpoint.watched.empty() && !watches_.contains(breakpoint.id) && step.block.index == 0 &&
        step.warp.index == 0) {
      try {
        place(breakpoint, {step, firstLane(step.lanes)});
      } catch (const DebuggerError&) {  // NOLINT(bugprone-empty-catch): its variable may be in a later kernel.
      }
    }
    const bool isHere = breakpoint.function.empty()
                            ? breakpoint.line == static_cast<int>(line.line) && breakpoint.file == line.file
                            : isEntry && isNamed(sourceNameOf(*step.frame.function), breakpoint.function);
    if (auto stop = isHere ? stopFor(breakpoint, step, step.lanes) : std::nullopt) return stop;
  }
  return std::nullopt;
}

std::optional<DebuggerStop> Breakpoints::hitBy(const Access& store) {
  const Step& step = store.step;
  for (const Breakpoint& breakpoint : breakpoints_) {
    const auto found = watches_.find(breakpoint.id);
    if (found == watches_.end()) continue;
    const Watch& watch = found->second;
    if (watch.block.value_or(step.block.index) != step.block.index ||
        (store.region.frame != nullptr && store.region.frame->function != watch.function)) {
      continue;
    }
    LaneMask writers = 0;
    forEachLane(store.lanes, [&](int lane) {
      const Address address = store.region.begin + store.offsets[lane];
      const std::uint32_t thread = step.warp.firstThread + lane;
      const bool overlaps = address < watch.address + watch.bytes && watch.address < address + store.bytes;
      writers |= overlaps && watch.thread.value_or(thread) == thread ? laneBit(lane) : 0;
    });
    std::optional<DebuggerStop> stop = stopFor(breakpoint, step, writers);
    if (!stop) continue;
    const int lane = static_cast<int>(stop->thread - step.warp.firstThread);
    const Address element = std::max(watch.address, store.region.begin + store.offsets[lane]);
    ThreadView view(step, lane);
    const Phrase name =
        describeElement(store.region, static_cast<std::int64_t>(element - store.region.begin), store.bytes);
    stop->reason = DebuggerStop::Reason::watch;
    if (!stop->text.empty()) return stop;
    stop->text = watch.type != nullptr ? tr("{} writes {} = {}", threadName(step, lane), name,
                                            view.describe("", {watch.type, element}).value)
                                       : tr("{} writes {}", threadName(step, lane), name);
    return stop;
  }
  return std::nullopt;
}

}  // namespace gpulab::sim
