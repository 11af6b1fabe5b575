// How streams order their work.
#include <thread>

#include "api/runtime.h"
#include "base/language/phrase.h"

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
      fail(cudaErrorStreamCaptureImplicit, FindingKind::invalidCall,
           phrase("the default stream is used while another stream is being captured"), phraseOf(captureHelp));
    }
    if (!isDone(other.progress.queued)) join(frontier, other.progress.queued);
  }
  return stream.progress.queued = frontier;
}

bool Runtime::isDone(const Frontier& frontier) {
  return frontier.empty() || device(operation::Wait{operation::Wait::Mode::peek, frontier});
}

Work Runtime::checked(Work work) {
  device(operation::Enqueue{.work = work, .onlyChecks = true});
  return work;
}

operation::Enqueue::Result Runtime::enqueue(const Work& work, const Frontier& after, int stream) {
  const auto queued = device(operation::Enqueue{work, after, stream});
  watchForSilentWait();
  return queued;
}

operation::Enqueue::Result Runtime::submit(Stream& stream, const Work& work) {
  Progress& progress = stream.progress;
  if (progress.isCapturing()) {
    require(!progress.capture->invalidated, cudaErrorStreamCaptureInvalidated);
    std::vector<Graph::Node>& nodes = progress.capture->graph.nodes;
    nodes.push_back({checked(work), std::exchange(progress.captured, {nodes.size()}), nullptr, stream.number});
    return {};
  }
  const auto queued = enqueue(work, frontierOf(stream), stream.number);
  progress.queued = {queued.job};
  return queued;
}

void Runtime::wait(const Frontier& frontier) {
  device(operation::Wait{operation::Wait::Mode::forFrontier, frontier});
  throwIfDeviceFailed();
}

void Runtime::synchronize(Stream& stream) {
  forbidDuringCapture(stream.progress);
  wait(frontierOf(stream));
}

void Runtime::synchronizeDevice() {
  forbidDuringAnyCapture();
  device(operation::Wait{});
  throwIfDeviceFailed();
}

void Runtime::forbidDuringCapture(const Progress& progress) {
  if (!progress.isCapturing()) return;
  progress.capture->invalidated = true;
  fail(cudaErrorStreamCaptureUnsupported, FindingKind::invalidCall,
       phrase("this call waits for the GPU or allocates, which cannot be done while a stream is being captured"),
       phraseOf(captureHelp));
}

void Runtime::forbidDuringAnyCapture() {
  for (const auto& [handle, stream] : streams.objects) {
    if (stream.progress.isCapturing() && stream.progress.capture->forbidsUnsafeCalls)
      forbidDuringCapture(stream.progress);
  }
}

void Runtime::watchForSilentWait() {
  if (!device.state().hostMaySpin || std::exchange(isWatching_, true)) return;
  std::thread([this] {
    for (std::uint64_t callsSeen = 0;; std::this_thread::sleep_for(silenceBeforeRunning)) {
      const std::scoped_lock lock(mutex);
      if (std::exchange(callsSeen, callCount) == callCount && device.state().hostMaySpin && !isExiting) {
        runApiCall([](Runtime& runtime) { runtime.device(operation::Wait{}); }, AfterFault::works);
      }
    }
  }).detach();
}

}  // namespace gpulab::sim
