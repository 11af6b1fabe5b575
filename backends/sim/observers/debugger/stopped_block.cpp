#include "observers/debugger/stopped_block.h"

#include "observers/debugger/expression.h"
#include "observers/finding_log.h"

namespace gpulab::sim {

using report::debugging::Inspect;
using report::debugging::Item;

std::string sourceNameOf(const Function& function) { return plainFunctionName(function.symbol->name); }

std::vector<LanePath> StoppedBlock::pathsOf(const Warp& warp) const {
  std::vector<LanePath> paths = warp.paths;
  if (!running_ || &running_->warp != &warp) return paths;
  LaneMask lanes = running_->lanes & warp.liveLanes;
  for (const LanePath& path : paths) lanes &= ~path.lanes;
  const auto position = static_cast<std::uint32_t>(&running_->instruction - running_->frame.function->code.data());
  if (lanes != 0) paths.insert(paths.begin(), {&running_->frame, position, lanes});
  return paths;
}

std::vector<Step> StoppedBlock::framesOf(std::uint32_t thread) const {
  std::vector<Step> frames;
  if (thread >= static_cast<std::uint32_t>(block.threadCount)) return frames;
  Warp& warp = block.warps[thread / block.warpSize];
  for (const LanePath& path : pathsOf(warp)) {
    if (!hasLane(path.lanes, static_cast<int>(thread % block.warpSize))) continue;
    std::uint32_t position = path.position;
    for (Frame* frame = path.frame; frame != nullptr; position = frame->callPosition, frame = frame->caller) {
      // A function's first instructions have no line.
      const auto code = std::span(frame->function->code).subspan(position);
      const auto placed = std::ranges::find_if(code, [](const Instruction& next) { return next.site != noSite; });
      if (placed != code.end()) frames.emplace_back(block, warp, *frame, *placed, path.lanes);
    }
  }
  return frames;
}

void StoppedBlock::describe(report::debugging::Stop& stop) const {
  const auto listed = [](const Index3& index) { return report::debugging::Coordinates(index.begin(), index.end()); };
  stop.kernel = block.pass.kernel.name;
  stop.grid = listed(block.launch().grid);
  stop.blockSize = listed(block.launch().block);
  stop.block = listed(block.position);
  stop.warpSize = block.warpSize;
  for (const Warp& warp : block.warps) {
    for (const LanePath& path : pathsOf(warp)) {
      const std::vector<Step> frames = framesOf(warp.firstThread + firstLane(path.lanes));
      const SourceLine& line = block.gpu().program.line(frames.empty() ? noSite : frames[0].site());
      stop.groups.push_back({static_cast<std::uint32_t>(warp.index), path.lanes, line.file, static_cast<int>(line.line),
                             path.state > PathState::asleep});
    }
  }
}

ThreadView StoppedBlock::viewOf(const report::debugging::Focus& focus) const {
  const std::vector<Step> frames = framesOf(focus.thread);
  if (focus.frame >= frames.size())
    throw DebuggerError{phrase("thread {} has ended", describeIndex(focus.thread, block.launch().block))};
  return {frames[focus.frame], static_cast<int>(focus.thread % block.warpSize)};
}

// A lane has a value if it is in the same call, even on the other side of a branch.
std::vector<Item> StoppedBlock::acrossLanes(const Inspect& request) const {
  const Step chosen = viewOf(request.focus).step;
  std::vector<Item> items;
  forEachLane(chosen.warp.allLanes, [&](int lane) {
    const std::uint32_t thread = chosen.warp.firstThread + lane;
    Item item{.value = hasLane(chosen.warp.liveLanes, lane) ? tr("<in another function>") : tr("<ended>")};
    if (hasLane(chosen.frame.lanes, lane)) {
      ThreadView view(chosen, lane);
      try {
        item = view.describe(request.expression, evaluate(view, request.expression));
      } catch (const DebuggerError& error) {
        if (thread == request.focus.thread) throw;
        item.value = '<' + error.message.text() + '>';
      }
    }
    item.name = describeIndex(thread, block.launch().block);
    items.push_back(item);
  });
  return items;
}

std::vector<Item> StoppedBlock::inspect(const Inspect& request) const {
  std::vector<Item> items;
  if (request.what == Inspect::What::lanes) return acrossLanes(request);
  if (request.what == Inspect::What::frames) {
    for (const Step& frame : framesOf(request.focus.thread)) {
      const SourceLine& line = block.gpu().program.line(frame.site());
      items.push_back(
          {.name = sourceNameOf(*frame.frame.function), .file = line.file, .line = static_cast<int>(line.line)});
    }
    return items;
  }
  ThreadView view = viewOf(request.focus);
  const std::string& expression = request.expression;
  if (request.what == Inspect::What::value) return {view.describe(expression, evaluate(view, expression))};
  if (request.what == Inspect::What::parts)
    return view.partsOf(expression, evaluate(view, expression), request.first, request.count);
  for (const std::string& name :
       request.what == Inspect::What::locals ? view.localNames() : view.sharedAndGlobalNames()) {
    try {
      items.push_back(view.describe(name, view.variable(name)));
    } catch (const DebuggerError& error) {
      items.push_back({name, '<' + error.message.text() + '>'});
    }
  }
  return items;
}

}  // namespace gpulab::sim
