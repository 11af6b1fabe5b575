// How streams order their work.
#include <thread>

#include "base/language/language.h"
#include "runtime/runtime.h"

namespace gpulab::sim {
namespace {

constexpr std::chrono::milliseconds silenceBeforeRunning{500};

bool waitsForDefaultStream(const Stream& stream) { return (stream.flags & cudaStreamNonBlocking) == 0; }

constexpr const char* captureHelp = translatable(
    "between cudaStreamBeginCapture and cudaStreamEndCapture, use only launches and asynchronous calls on the captured "
    "streams");

}  // namespace

Stream& Runtime::stream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return defaultStream;
  if (handle == cudaStreamPerThread) {
    thread_local cudaStream_t own = nullptr;
    if (streams.find(own) == nullptr) own = streams.add({++streamCount, 0, 0, {}});
    handle = own;
  }
  return lookUp(streams, handle, translatable("stream"));
}

Frontier Runtime::frontierOf(Stream& stream) {
  Frontier frontier = stream.progress.queued;
  if (&stream != &defaultStream) {
    if (waitsForDefaultStream(stream)) join(frontier, defaultStream.progress.queued);
    return frontier;
  }
  join(frontier, std::exchange(destroyedStreams, {}));
  for (auto& [handle, other] : streams.objects) {
    if (!waitsForDefaultStream(other)) continue;
    if (other.progress.isCapturing()) {
      other.progress.capture->invalidated = true;
      fail(cudaErrorStreamCaptureImplicit, FindingKind::InvalidCall,
           tr("the default stream is used while another stream is being captured"), translated(captureHelp));
    }
    if (!queue.isDone(other.progress.queued)) join(frontier, other.progress.queued);
  }
  return stream.progress.queued = frontier;
}

void Runtime::submit(Stream& stream, const Work& work) {
  Progress& progress = stream.progress;
  if (progress.isCapturing()) {
    require(!progress.capture->invalidated, cudaErrorStreamCaptureInvalidated);
    std::vector<Graph::Node>& nodes = progress.capture->graph.nodes;
    nodes.push_back({work, std::exchange(progress.captured, {nodes.size()}), nullptr, stream.number});
    return;
  }
  progress.queued = {queue.add(work, frontierOf(stream), stream.number)};
  watchForSilentWait();
}

void Runtime::synchronize(Stream& stream) {
  forbidDuringCapture(stream.progress);
  queue.wait(frontierOf(stream));
  throwIfDeviceFailed();
}

void Runtime::synchronizeDevice() {
  forbidDuringAnyCapture();
  queue.waitForAll();
  throwIfDeviceFailed();
}

void Runtime::forbidDuringCapture(const Progress& progress) {
  if (!progress.isCapturing()) return;
  progress.capture->invalidated = true;
  fail(cudaErrorStreamCaptureUnsupported, FindingKind::InvalidCall,
       tr("this call waits for the GPU or allocates, which cannot be done while a stream is being captured"),
       translated(captureHelp));
}

void Runtime::forbidDuringAnyCapture() {
  for (const auto& [handle, stream] : streams.objects) {
    if (stream.progress.isCapturing() && stream.progress.capture->forbidsUnsafeCalls)
      forbidDuringCapture(stream.progress);
  }
}

void Runtime::watchForSilentWait() {
  if (!queue.mayBeAwaitedSilently() || std::exchange(isWatching, true)) return;
  std::thread([this] {
    for (std::uint64_t callsSeen = 0;; std::this_thread::sleep_for(silenceBeforeRunning)) {
      const std::scoped_lock lock(mutex);
      if (std::exchange(callsSeen, callCount) == callCount && queue.mayBeAwaitedSilently() && !isExiting) {
        runApiCall([](Runtime& runtime) { runtime.queue.waitForAll(); }, AfterFault::Works);
      }
    }
  }).detach();
}

}  // namespace gpulab::sim
