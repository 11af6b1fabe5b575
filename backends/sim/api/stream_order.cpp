// How streams order their work.
#include <thread>

#include "api/host_buffers.h"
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
  if (handle == cudaStreamLegacy || (handle == nullptr && !hasPerThreadDefaultStreams)) return context().defaultStream;
  if (handle == cudaStreamPerThread || handle == nullptr) {
    thread_local std::array<cudaStream_t, mostDevices> own{};
    if (streams.find(own[currentDevice]) == nullptr)
      own[currentDevice] = streams.add({++streamCount, 0, 0, {}, currentDevice});
    handle = own[currentDevice];
  }
  return lookUp(streams, handle, translatable("stream"));
}

Frontier Runtime::frontierOf(Stream& stream) {
  Frontier frontier = stream.progress.queued;
  DeviceContext& owner = contexts[stream.device];
  if (!isDone(owner.lastPeerCopy)) join(frontier, owner.lastPeerCopy);
  if (!stream.isDefault()) {
    if (waitsForDefaultStream(stream)) join(frontier, owner.defaultStream.progress.queued);
    return frontier;
  }
  join(frontier, std::exchange(owner.destroyedStreams, {}));
  for (auto& [handle, other] : streams.objects) {
    if (!waitsForDefaultStream(other) || other.device != stream.device) continue;
    if (other.progress.isCapturing()) {
      other.progress.capture->invalidated = true;
      fail(cudaErrorStreamCaptureImplicit, FindingKind::invalidCall,
           phrase("the default stream is used while another stream is being captured"), phraseOf(captureHelp));
    }
    if (!isDone(other.progress.queued)) join(frontier, other.progress.queued);
  }
  return stream.progress.queued = frontier;
}

Frontier Runtime::frontierOfDevice(int number) {
  Frontier frontier = contexts[number].defaultStream.progress.queued;
  join(frontier, contexts[number].destroyedStreams);
  join(frontier, contexts[number].lastPeerCopy);
  for (const auto& [handle, stream] : streams.objects) {
    if (stream.device == number) join(frontier, stream.progress.queued);
  }
  return frontier;
}

bool Runtime::isDone(const Frontier& frontier) {
  return frontier.empty() || device(operation::Wait{operation::Wait::Mode::peek, frontier});
}

Work Runtime::checked(Work work) {
  work.device = currentDevice;
  device(operation::Enqueue{.work = work, .onlyChecks = true});
  return work;
}

operation::Enqueue::Result Runtime::enqueue(const operation::Enqueue& request) {
  const auto queued = device(request);
  watchForSilentWait();
  return queued;
}

operation::Enqueue::Result Runtime::submit(Stream& stream, Work work) {
  const bool isKernel = std::holds_alternative<KernelWork>(work.what) || std::holds_alternative<LibraryWork>(work.what);
  if (isKernel && stream.device != currentDevice) {
    fail(cudaErrorInvalidResourceHandle, FindingKind::wrongDevice,
         phrase("device {} is current, but the launch is in a stream of device {}", currentDevice, stream.device),
         phrase("a stream belongs to the device that was current when it was created: call cudaSetDevice({}) first",
                stream.device));
  }
  work.device = stream.device;
  Progress& progress = stream.progress;
  if (progress.isCapturing()) {
    require(!progress.capture->invalidated, cudaErrorStreamCaptureInvalidated);
    std::vector<Graph::Node>& nodes = progress.capture->graph.nodes;
    device(operation::Enqueue{.work = work, .onlyChecks = true});
    nodes.push_back(
        {work, std::exchange(progress.captured, {nodes.size()}), nullptr, stream.number, false, hostOwnersOf(work)});
    return {};
  }
  if (isKernel && std::exchange(mayTimeLaunch, false)) timedLaunch = work.place;
  operation::Enqueue request{std::move(work), frontierOf(stream), stream.number};
  if (!waitsForDefaultStream(stream) && !stream.eventWait) request.landingCopy = contexts[stream.device].landingCopy;
  request.eventWait = stream.eventWait;
  const auto queued = enqueue(request);
  progress.queued = {queued.job};
  return queued;
}

void Runtime::wait(const Frontier& frontier, int deviceNumber) {
  contexts[deviceNumber].landingCopy.reset();
  device(operation::Wait{operation::Wait::Mode::forFrontier, frontier});
  throwIfDeviceFailed(deviceNumber);
}

void Runtime::synchronize(Stream& stream) {
  forbidDuringCapture(stream.progress);
  stream.eventWait.reset();
  wait(frontierOf(stream), stream.device);
}

void Runtime::synchronizeDevice() {
  for (auto& [handle, stream] : streams.objects) {
    if (stream.device != currentDevice) continue;
    forbidDuringCapture(stream.progress);
    stream.eventWait.reset();
  }
  context().landingCopy.reset();
  device(deviceCount == 1 ? operation::Wait{}
                          : operation::Wait{operation::Wait::Mode::forFrontierAndDevice,
                                            frontierOfDevice(currentDevice), currentDevice});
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
    const Capture* capture = stream.progress.capture.get();
    if (capture == nullptr || capture->mode == cudaStreamCaptureModeRelaxed) continue;
    if (capture->mode == cudaStreamCaptureModeGlobal || capture->thread == std::this_thread::get_id())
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
