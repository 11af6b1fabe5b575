// Graphs: captured from streams or built node by node.
#include <algorithm>

#include "api/host_buffers.h"
#include "api/make_work.h"
#include "base/language/phrase.h"

using namespace gpulab;
using namespace gpulab::sim;

namespace {

cudaGraphNode_t newNodeHandle() {
  static std::uintptr_t next = 0x1000;
  return reinterpret_cast<cudaGraphNode_t>(next += 16);
}

Graph& graphBehind(Runtime& runtime, cudaGraph_t graph) {
  return runtime.lookUp(runtime.graphs, graph, translatable("graph"));
}

Graph& executableBehind(Runtime& runtime, cudaGraphExec_t executable) {
  return runtime.lookUp(runtime.executableGraphs, executable, translatable("executable graph"));
}

std::size_t positionOf(const Graph& graph, cudaGraphNode_t node) {
  const auto found = std::ranges::find(graph.nodes, node, &Graph::Node::handle);
  require(found != graph.nodes.end());
  return found - graph.nodes.begin();
}

cudaGraph_t addGraph(Runtime& runtime, Graph graph) {
  for (Graph::Node& node : graph.nodes) node.handle = newNodeHandle();
  return runtime.graphs.add(std::move(graph));
}

template <class MakeWork>
cudaError_t addNode(cudaGraphNode_t* node, cudaGraph_t handle, std::span<const cudaGraphNode_t> dependencies,
                    MakeWork makeWork) {
  return runApiCall([&](Runtime& runtime) {
    require(node != nullptr);
    Graph& graph = graphBehind(runtime, handle);
    Frontier after;
    for (cudaGraphNode_t dependency : dependencies) after.push_back(positionOf(graph, dependency));
    graph.nodes.push_back({makeWork(runtime), after, newNodeHandle()});
    Graph::Node& added = graph.nodes.back();
    if (added.work) added.hostOwners = hostOwnersOf(*added.work);
    *node = added.handle;
  });
}

Work kernelNode(Runtime& runtime, const cudaKernelNodeParams* launch) {
  require(launch != nullptr);
  return runtime.checked(makeLaunch(runtime, *launch, launch->sharedMemBytes, false));
}

// The positions of the nodes, each after those that it depends on. Fails if there is a cycle.
std::vector<std::size_t> runningOrder(const Graph& graph) {
  std::vector<std::size_t> order;
  std::vector<bool> placed(graph.nodes.size());
  while (order.size() < graph.nodes.size()) {
    const std::size_t before = order.size();
    for (std::size_t at = 0; at < graph.nodes.size(); ++at) {
      if (placed[at] || !std::ranges::all_of(graph.nodes[at].after, [&](std::size_t other) { return placed[other]; }))
        continue;
      placed[at] = true;
      order.push_back(at);
    }
    require(order.size() > before);
  }
  return order;
}

// Whether every node leads to one of `ends`.
bool isJoined(const Graph& graph, const Frontier& ends) {
  std::vector<bool> reached(graph.nodes.size());
  for (const std::size_t end : ends) reached[end] = true;
  for (std::size_t at = graph.nodes.size(); at-- > 0;) {
    if (!reached[at]) return false;
    for (const std::size_t earlier : graph.nodes[at].after) reached[earlier] = true;
  }
  return true;
}

}  // namespace

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return runApiCall([&](Runtime& runtime) {
    Stream& origin = runtime.stream(stream);
    if (origin.isDefault()) {
      runtime.fail(cudaErrorStreamCaptureUnsupported, FindingKind::invalidCall,
                   phrase("the default stream cannot be captured"),
                   phrase("create a stream with cudaStreamCreate, and capture that"));
    }
    require(!origin.progress.isCapturing(), cudaErrorIllegalState);
    origin.progress.capture = std::make_shared<Capture>(Capture{{}, origin.number, mode});
    origin.progress.captured.clear();
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph) {
  return runApiCall([&](Runtime& runtime) {
    const Stream& origin = runtime.stream(stream);
    require(graph != nullptr);
    require(origin.progress.isCapturing(), cudaErrorIllegalState);
    Capture& capture = *origin.progress.capture;
    require(capture.originStream == origin.number, cudaErrorStreamCaptureUnmatched);
    capture.ended = true;
    *graph = nullptr;
    require(!capture.invalidated, cudaErrorStreamCaptureInvalidated);
    if (!isJoined(capture.graph, origin.progress.captured)) {
      runtime.fail(
          cudaErrorStreamCaptureUnjoined, FindingKind::invalidCall,
          phrase("the capture ends while another of its streams has work that was not joined"),
          phrase("record an event on that stream, and let the first stream wait for it before the capture ends"));
    }
    *graph = addGraph(runtime, std::move(capture.graph));
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return runApiCall([&](Runtime& runtime) {
    const Progress& progress = runtime.stream(stream).progress;
    *status = !progress.isCapturing()         ? cudaStreamCaptureStatusNone
              : progress.capture->invalidated ? cudaStreamCaptureStatusInvalidated
                                              : cudaStreamCaptureStatusActive;
  });
}

cudaError_t cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  return runApiCall([&](Runtime& runtime) {
    require(graph != nullptr && flags == 0);
    *graph = addGraph(runtime, {});
  });
}

cudaError_t cudaGraphClone(cudaGraph_t* clone, cudaGraph_t graph) {
  return runApiCall([&](Runtime& runtime) { *clone = addGraph(runtime, graphBehind(runtime, graph)); });
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return runApiCall([&](Runtime& runtime) {
    graphBehind(runtime, graph);
    runtime.graphs.objects.erase(graph);
  });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return runApiCall([&](Runtime& runtime) {
    require(count != nullptr);
    std::vector<cudaGraphNode_t> all;
    for (const Graph::Node& node : graphBehind(runtime, graph).nodes) {
      if (!node.isInChild) all.push_back(node.handle);
    }
    for (std::size_t at = 0; nodes != nullptr && at < *count; ++at) nodes[at] = at < all.size() ? all[at] : nullptr;
    *count = nodes != nullptr ? std::min(*count, all.size()) : all.size();
  });
}

cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                  size_t dependencyCount) {
  return addNode(node, graph, {dependencies, dependencyCount}, [](Runtime&) { return std::nullopt; });
}

// The child's nodes are copied in, between two empty nodes.
cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                       size_t dependencyCount, cudaGraph_t child) {
  return runApiCall([&](Runtime& runtime) {
    require(node != nullptr && child != graph);
    const std::vector<Graph::Node>& copied = graphBehind(runtime, child).nodes;
    Graph& parent = graphBehind(runtime, graph);
    Frontier before;
    for (cudaGraphNode_t dependency : std::span(dependencies, dependencyCount))
      before.push_back(positionOf(parent, dependency));
    const std::size_t start = parent.nodes.size();
    parent.nodes.push_back({.work = {}, .after = before, .isInChild = true});
    Frontier all = {start};
    for (Graph::Node copy : copied) {
      for (JobId& earlier : copy.after) earlier += start + 1;
      copy.after.push_back(start);
      copy.isInChild = true;
      all.push_back(parent.nodes.size());
      parent.nodes.push_back(std::move(copy));
    }
    parent.nodes.push_back({{}, all, *node = newNodeHandle()});
  });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t dependencyCount, const cudaKernelNodeParams* launch) {
  return addNode(node, graph, {dependencies, dependencyCount},
                 [&](Runtime& runtime) { return kernelNode(runtime, launch); });
}

cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t dependencyCount, const cudaMemcpy3DParms* copy) {
  return addNode(node, graph, {dependencies, dependencyCount}, [&](Runtime& runtime) {
    return runtime.checked({copyFrom(runtime, *copy), currentHostPlace()});
  });
}

cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                   size_t dependencyCount, const cudaMemsetParams* fill) {
  return addNode(node, graph, {dependencies, dependencyCount},
                 [&](Runtime& runtime) { return runtime.checked(makeFill(*fill)); });
}

cudaError_t cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                 size_t dependencyCount, const cudaHostNodeParams* call) {
  return addNode(node, graph, {dependencies, dependencyCount},
                 [&](Runtime&) { return makeHostFunction(call->fn, call->userData); });
}

cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                     size_t dependencyCount, cudaMemAllocNodeParams* allocation) {
  return addNode(node, graph, {dependencies, dependencyCount}, [&](Runtime& runtime) {
    require(allocation != nullptr);
    MemoryPool pool{allocation->poolProps.location.id};
    for (const cudaMemAccessDesc& access : std::span(allocation->accessDescs, allocation->accessDescCount))
      grantAccess(runtime, pool, access);
    const Address buffer = allocateForGraph(runtime, pool, allocation->bytesize);
    allocation->dptr = reinterpret_cast<void*>(buffer);
    return runtime.checked({LifetimeWork{buffer, false, true}, currentHostPlace()});
  });
}

cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                    size_t dependencyCount, void* pointer) {
  return addNode(node, graph, {dependencies, dependencyCount}, [&](Runtime& runtime) {
    return runtime.checked({LifetimeWork{addressOf(pointer), true, true}, currentHostPlace()});
  });
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from, const cudaGraphNode_t* to,
                                     size_t count) {
  return runApiCall([&](Runtime& runtime) {
    Graph& changed = graphBehind(runtime, graph);
    for (std::size_t at = 0; at < count; ++at) {
      Frontier* after = &changed.nodes[positionOf(changed, to[at])].after;
      const bool isChild = !after->empty() && changed.nodes[after->front()].isInChild;
      if (isChild) after = &changed.nodes[after->front()].after;
      join(*after, {positionOf(changed, from[at])});
    }
  });
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* launch) {
  return runApiCall([&](Runtime& runtime) {
    for (auto& [handle, graph] : runtime.graphs.objects) {
      const auto found = std::ranges::find(graph.nodes, node, &Graph::Node::handle);
      if (found == graph.nodes.end()) continue;
      found->work = kernelNode(runtime, launch);
      return;
    }
    throw ApiError{cudaErrorInvalidValue};
  });
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long /*flags*/) {
  return runApiCall([&](Runtime& runtime) {
    require(executable != nullptr);
    runningOrder(graphBehind(runtime, graph));
    Graph instance = graphBehind(runtime, graph);
    instance.firstNodeNumber = runtime.instantiatedNodeCount + 1;
    runtime.instantiatedNodeCount += instance.nodes.size();
    runtime.device(operation::Time{.instantiatedNodes = static_cast<std::uint32_t>(instance.nodes.size())});
    *executable = runtime.executableGraphs.add(std::move(instance));
  });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* launch) {
  return runApiCall([&](Runtime& runtime) {
    Graph& graph = executableBehind(runtime, executable);
    graph.nodes[positionOf(graph, node)].work = kernelNode(runtime, launch);
  });
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph, cudaGraphExecUpdateResultInfo* outcome) {
  return runApiCall([&](Runtime& runtime) {
    std::vector<Graph::Node>& old = executableBehind(runtime, executable).nodes;
    const std::vector<Graph::Node>& updated = graphBehind(runtime, graph).nodes;
    const bool sameShape = std::ranges::equal(old, updated, {}, &Graph::Node::after, &Graph::Node::after);
    if (outcome != nullptr)
      *outcome = {sameShape ? cudaGraphExecUpdateSuccess : cudaGraphExecUpdateErrorTopologyChanged, nullptr, nullptr};
    require(sameShape, cudaErrorGraphExecUpdateFailure);
    for (std::size_t at = 0; at < old.size(); ++at)
      std::tie(old[at].work, old[at].hostOwners) = std::tie(updated[at].work, updated[at].hostOwners);
  });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    Graph& graph = executableBehind(runtime, executable);
    Stream& target = runtime.stream(stream);
    runtime.forbidDuringCapture(target.progress);
    Frontier start = runtime.frontierOf(target);
    join(start, graph.lastLaunch);
    std::vector<Frontier> finished(graph.nodes.size());
    Frontier ends = start;
    ++runtime.graphLaunchCount;
    for (const std::size_t at : runningOrder(graph)) {
      Graph::Node& node = graph.nodes[at];
      Frontier after = node.after.empty() ? start : Frontier();
      for (const std::size_t earlier : node.after) join(after, finished[earlier]);
      std::erase_if(ends, [&](JobId id) { return std::ranges::count(after, id) != 0; });
      finished[at] = after;
      if (node.work) {
        node.work->graphLaunch = runtime.graphLaunchCount;
        node.work->graphNode = graph.firstNodeNumber + at;
        checkHostOwners(runtime, node);
        finished[at] = {runtime.enqueue({*node.work, after, node.capturedStream.value_or(target.number)}).job};
      }
      join(ends, finished[at]);
    }
    target.progress.queued = graph.lastLaunch = ends;
  });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) {
  return runApiCall([&](Runtime& runtime) {
    executableBehind(runtime, executable);
    runtime.executableGraphs.objects.erase(executable);
  });
}
