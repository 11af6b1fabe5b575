// What lies above kernels: launches, waits, copies, graphs, allocation and page migration. All times are in seconds.
#include <cstring>
#include <string>

#include "measure.h"

namespace {

constexpr int manyCalls = 200;
constexpr size_t largeBytes = 64 * mebibyte;

__global__ void nothing() {}

__global__ void increment(float* values) { values[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

Action repeated(const Action& action) {
  return [=] {
    for (int call = 0; call < manyCalls; ++call) action();
  };
}

Action thenWait(const Action& action) {
  return [=] {
    action();
    cudaDeviceSynchronize();
  };
}

// What each of many operations takes on the device, when all of them are already queued.
double queuedSeconds(const Action& action) {
  return eventSeconds(repeated(action), [] { holdDevice(3e-3); }) / manyCalls;
}

void measureLaunches() {
  Action launch = [] { nothing<<<1, warpLanes>>>(); };
  double call = hostSeconds(repeated(launch)) / manyCalls, onDevice = queuedSeconds(launch);
  print("callSeconds", call);
  print("launchSeconds", onDevice);
  print("eventPairSeconds", card.emptyLaunchSeconds - onDevice);
  print("waitSeconds", hostSeconds(repeated(thenWait(launch))) / manyCalls - call - onDevice);

  cudaEvent_t event;
  cudaEventCreate(&event);
  print("eventCallSeconds", hostSeconds(repeated([&] { cudaEventRecord(event); })) / manyCalls);

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  repeated([&] { nothing<<<1, warpLanes, 0, stream>>>(); })();
  cudaStreamEndCapture(stream, &graph);
  print("instantiateNodeSeconds", hostSeconds([&] { cudaGraphInstantiate(&executable, graph, 0); }) / manyCalls);
  print("graphNodeSeconds", eventSeconds([&] { cudaGraphLaunch(executable, nullptr); }) / manyCalls);
  print("graphCallSeconds", hostSeconds([&] { cudaGraphLaunch(executable, stream); }));
}

void measureCopy(const std::string& name, void* to, const void* from, bool isPageable = false) {
  auto copy = [=](size_t bytes) { return [=] { cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault); }; };
  // The host takes part in a pageable copy, so such copies cannot wait in a queue.
  print((name + ".seconds").c_str(),
        isPageable ? hostSeconds(thenWait(repeated(copy(4)))) / manyCalls : queuedSeconds(copy(4)));
  print((name + ".bytesPerSecond").c_str(), largeBytes / hostSeconds(thenWait(copy(largeBytes))));
}

void measureCopies() {
  char* pinned = nullptr;
  cudaMallocHost(&pinned, 2 * largeBytes);
  std::vector<char> pageable(largeBytes, 1);
  char* onDevice = card.zeros;
  measureCopy("pinnedUpload", onDevice, pinned);
  measureCopy("pinnedDownload", pinned, onDevice);
  measureCopy("pageableUpload", onDevice, pageable.data(), true);
  measureCopy("pageableDownload", pageable.data(), onDevice, true);
  print("deviceCopySeconds", queuedSeconds([&] { cudaMemcpyAsync(onDevice, onDevice + 256, 4, cudaMemcpyDefault); }));
  print("fillSeconds", queuedSeconds([&] { cudaMemsetAsync(onDevice, 0, 4); }));
  cudaFreeHost(pinned);
}

void measureAllocation() {
  void* buffer = nullptr;
  print("allocateSeconds", hostSeconds([&] { cudaMalloc(&buffer, largeBytes); }, [&] { cudaFree(buffer); }));
  cudaFree(buffer);
  print("freeSeconds", hostSeconds([&] { cudaFree(buffer); }, [&] { cudaMalloc(&buffer, largeBytes); }));
  buffer = nullptr;
  print("pinBytesPerSecond",
        largeBytes / hostSeconds([&] { cudaMallocHost(&buffer, largeBytes); }, [&] { cudaFreeHost(buffer); }, 5));
  cudaFreeHost(buffer);
}

void measureMigration(const std::string& name, const std::function<void(float*, size_t)>& moveToDevice) {
  float* managed = nullptr;
  cudaMallocManaged(&managed, largeBytes);
  auto secondsFor = [&](size_t bytes) {
    return hostSeconds(
        thenWait([&] { moveToDevice(managed, bytes); }), [&] { std::memset(managed, 0, bytes); }, 5);
  };
  print((name + ".seconds").c_str(), secondsFor(4096));
  print((name + ".bytesPerSecond").c_str(), largeBytes / secondsFor(largeBytes));
  cudaFree(managed);
}

}  // namespace

void measureHost() {
  measureLaunches();
  measureCopies();
  measureAllocation();
  measureMigration("pageFaults",
                   [](float* values, size_t bytes) { increment<<<bytes / sizeof(float) / 256, 256>>>(values); });
  measureMigration("prefetch", [](float* values, size_t bytes) {
    cudaMemPrefetchAsync(values, bytes, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0);
  });
}
