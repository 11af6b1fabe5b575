// Streams, events and host functions.
#include <fmt/core.h>

#include "api/make_work.h"
#include "base/language/phrase.h"

using namespace gpulab;
using namespace gpulab::sim;

namespace {

void query(Runtime& runtime, const Frontier& frontier) {
  require(runtime.device(operation::Wait{operation::Wait::Mode::poll, frontier}), cudaErrorNotReady);
  runtime.throwIfDeviceFailed();
}

Event& eventOutsideCapture(Runtime& runtime, cudaEvent_t handle) {
  Event& event = runtime.lookUp(runtime.events, handle, translatable("event"));
  runtime.forbidDuringCapture(event.progress);
  event.unawaitedStream.reset();
  return event;
}

}  // namespace

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return runApiCall([&](Runtime& runtime) {
    require(stream != nullptr && flags <= cudaStreamNonBlocking);
    *stream = runtime.streams.add({++runtime.streamCount, flags, priority, {}, Runtime::currentDevice});
  });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return runApiCall([&](Runtime& runtime) { *flags = runtime.stream(stream).flags; });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return runApiCall([&](Runtime& runtime) { *priority = runtime.stream(stream).priority; });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return runApiCall([&](Runtime& runtime) { *device = runtime.stream(stream).device; });
}

void gpulabSimUsePerThreadStreams() {
  runApiCall([](Runtime& runtime) { runtime.hasPerThreadDefaultStreams = true; });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    require(stream != nullptr, cudaErrorInvalidResourceHandle);
    const Stream& destroyed = runtime.lookUp(runtime.streams, stream, translatable("stream"));
    if (destroyed.flags == cudaStreamDefault && !runtime.isDone(destroyed.progress.queued)) {
      join(runtime.contexts[destroyed.device].destroyedStreams, destroyed.progress.queued);
    }
    runtime.streams.objects.erase(stream);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    runtime.forbidDuringCapture(runtime.stream(stream).progress);
    query(runtime, runtime.frontierOf(runtime.stream(stream)));
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) { runtime.synchronize(runtime.stream(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return runApiCall([&](Runtime& runtime) {
    Progress& waiting = runtime.stream(stream).progress;
    Event& signal = runtime.lookUp(runtime.events, event, translatable("event"));
    const Progress& awaited = signal.progress;
    signal.unawaitedStream.reset();
    signal.records.wait = currentHostPlace();
    runtime.stream(stream).eventWait = signal.records;
    if (!awaited.isCapturing()) return join(waiting.queued, awaited.queued);
    require(!runtime.stream(stream).isDefault(), cudaErrorStreamCaptureImplicit);
    if (std::exchange(waiting.capture, awaited.capture) != awaited.capture) waiting.captured.clear();
    join(waiting.captured, awaited.captured);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return runApiCall([&](Runtime& runtime) {
    require(function != nullptr);
    runtime.submit(runtime.stream(stream), makeHostFunction(function, data));
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned flags) {
  return runApiCall([&](Runtime& runtime) {
    require(callback != nullptr && flags == 0);
    const HostFunctionWork call{reinterpret_cast<Address>(callback), addressOf(data), addressOf(stream)};
    runtime.submit(runtime.stream(stream), {call, currentHostPlace()});
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return runApiCall([&](Runtime& runtime) {
    require(event != nullptr);
    *event = runtime.events.add({flags, {}, {}, Runtime::currentDevice});
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return runApiCall([&](Runtime& runtime) {
    runtime.lookUp(runtime.events, event, translatable("event"));
    runtime.events.objects.erase(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return runApiCall([&](Runtime& runtime) {
    Event& recorded = runtime.lookUp(runtime.events, event, translatable("event"));
    Stream& source = runtime.stream(stream);
    if (recorded.device != source.device) {
      runtime.fail(
          cudaErrorInvalidResourceHandle, FindingKind::wrongDevice,
          phrase("an event of device {} is recorded in a stream of device {}", recorded.device, source.device),
          phrase("create the event while device {} is current; any device can then wait for it", source.device));
    }
    const bool replaces = recorded.unawaitedStream.value_or(source.number) != source.number;
    recorded.records = {{}, currentHostPlace(), replaces ? recorded.records.record : std::nullopt};
    recorded.unawaitedStream = source.number;
    runtime.stopTimingLaunch();
    recorded.progress = source.progress;
    recorded.progress.queued = runtime.frontierOf(source);
    if (runtime.estimatesTimes) runtime.device(operation::Time{.recordedEvents = 1});
    recorded.recordedAt = runtime.device.state().hostSeconds;
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return runApiCall([&](Runtime& runtime) { query(runtime, eventOutsideCapture(runtime, event).progress.queued); });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return runApiCall([&](Runtime& runtime) {
    const Event& awaited = eventOutsideCapture(runtime, event);
    runtime.wait(awaited.progress.queued, awaited.device);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  return runApiCall([&](Runtime& runtime) {
    require(milliseconds != nullptr);
    const Event& first = eventOutsideCapture(runtime, start);
    const Event& second = eventOutsideCapture(runtime, stop);
    require(first.recordedAt && second.recordedAt && ((first.flags | second.flags) & cudaEventDisableTiming) == 0,
            cudaErrorInvalidResourceHandle);
    if (first.device != second.device) {
      runtime.fail(cudaErrorInvalidResourceHandle, FindingKind::wrongDevice,
                   phrase("the time is taken between events of devices {} and {}", first.device, second.device),
                   phrase("time each device with its own pair of events, or all of them with the host's clock"));
    }
    if (!runtime.isDone(first.progress.queued) || !runtime.isDone(second.progress.queued)) {
      runtime.fail(cudaErrorNotReady, FindingKind::missingSync,
                   phrase("the time is read before the GPU is known to have reached the events"),
                   phrase("call cudaEventSynchronize on the second event first"));
    }
    const auto timeOf = [&](const Event& event, bool endsInterval) {
      const double extra = endsInterval ? runtime.device(operation::Time{.endsInterval = true}) : 0;
      return std::max(*event.recordedAt, runtime.device(operation::Time{event.progress.queued})) + extra;
    };
    const bool isReversed = *second.recordedAt < *first.recordedAt;
    *milliseconds =
        static_cast<float>(1e3 * (timeOf(second, !isReversed && start != stop) - timeOf(first, isReversed)));
    runtime.sayThatTimesAreEstimates();
  });
}
