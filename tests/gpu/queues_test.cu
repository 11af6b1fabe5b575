// Streams, events, host functions and graphs.
#include "suite.h"

constexpr int n = 64;

TEST_CASE("an event orders one stream after another") {
  auto values = toDevice(countingFrom(0, n));
  OK(gpuDeviceSynchronize());
  gpuStream_t producer, consumer;
  gpuEvent_t produced;
  OK(gpuStreamCreateWithFlags(&producer, gpuStreamDefault));
  OK(gpuStreamCreateWithFlags(&consumer, gpuStreamNonBlocking));
  OK(gpuEventCreateWithFlags(&produced, gpuEventDisableTiming | gpuEventBlockingSync));

  addKernel<<<1, n, 0, producer>>>(values.data(), 1);
  OK(gpuEventRecord(produced, producer));
  OK(gpuStreamWaitEvent(consumer, produced));
  addKernel<<<1, n, 0, consumer>>>(values.data(), 10);
  while (gpuStreamQuery(consumer) == gpuErrorNotReady) continue;
  OK(gpuEventQuery(produced));
  CHECK(toHost(values) == countingFrom(11, n));

  OK(gpuEventDestroy(produced));
  OK(gpuStreamDestroy(producer));
  OK(gpuStreamDestroy(consumer));
}

TEST_CASE("a timer's interval lies within the events around it") {
  auto values = toDevice(countingFrom(0, n));
  gpuEvent_t before, after;
  OK(gpuEventCreate(&before));
  OK(gpuEventCreateWithFlags(&after, gpuEventDefault));
  gpu::Timer timer;

  OK(gpuEventRecord(before));
  timer.start();
  addKernel<<<1, n>>>(values.data(), 1);
  float inner = timer.stop(), outer = -1;
  OK(gpuEventRecord(after));
  OK(gpuEventSynchronize(after));
  OK(gpuEventElapsedTime(&outer, before, after));
  CHECK(inner > 0);
  CHECK(inner <= outer);

  OK(gpuEventDestroy(before));
  OK(gpuEventDestroy(after));
}

TEST_CASE("a host function runs in its turn") {
  auto values = toDevice(countingFrom(0, n));
  int* host = nullptr;
  OK(gpuMallocHost(&host, sizeof(int)));
  gpuHostFn_t triple = [](void* value) { *static_cast<int*>(value) *= 3; };

  addKernel<<<1, n>>>(values.data(), 7);
  OK(gpuMemcpyAsync(host, values.data(), sizeof(int), gpuMemcpyDeviceToHost));
  OK(gpuLaunchHostFunc(nullptr, triple, host));
  OK(gpuDeviceSynchronize());
  CHECK(*host == 21);
  OK(gpuFreeHost(host));
}

TEST_CASE("a captured graph runs only when it is launched") {
  gpuStream_t stream;
  OK(gpuStreamCreate(&stream));
  for (gpuStreamCaptureMode mode :
       {gpuStreamCaptureModeGlobal, gpuStreamCaptureModeThreadLocal, gpuStreamCaptureModeRelaxed}) {
    auto values = toDevice(countingFrom(0, n));
    gpuGraph_t graph;
    OK(gpuStreamBeginCapture(stream, mode));
    addKernel<<<1, n, 0, stream>>>(values.data(), 1);
    addKernel<<<1, n, 0, stream>>>(values.data(), 10);
    OK(gpuStreamEndCapture(stream, &graph));
    size_t nodes = 0;
    OK(gpuGraphGetNodes(graph, nullptr, &nodes));
    CHECK(nodes == 2);

    gpuGraphExec_t executable;
    OK(gpuGraphInstantiate(&executable, graph));
    for (int i = 0; i < 3; ++i) OK(gpuGraphLaunch(executable, stream));
    OK(gpuStreamSynchronize(stream));
    CHECK(toHost(values) == countingFrom(33, n));
    OK(gpuGraphExecDestroy(executable));
    OK(gpuGraphDestroy(graph));
  }
  OK(gpuStreamDestroy(stream));
}

TEST_CASE("a graph is built node by node") {
  auto values = toDevice(countingFrom(0, n));
  int* pointer = values.data();
  int amount = 4;
  void* arguments[] = {&pointer, &amount};
  gpuKernelNodeParams launch{};
  launch.func = reinterpret_cast<void*>(addKernel<int>);
  launch.gridDim = dim3(1);
  launch.blockDim = dim3(n);
  launch.kernelParams = arguments;

  gpuGraph_t graph;
  gpuGraphNode_t first, second;
  gpuGraphExec_t executable;
  OK(gpuGraphCreate(&graph, 0));
  OK(gpuGraphAddKernelNode(&first, graph, nullptr, 0, &launch));
  OK(gpuGraphAddKernelNode(&second, graph, &first, 1, &launch));
  OK(gpuGraphInstantiateWithFlags(&executable, graph, 0));
  OK(gpuGraphLaunch(executable, nullptr));
  CHECK(toHost(values) == countingFrom(8, n));
  OK(gpuGraphExecDestroy(executable));
  OK(gpuGraphDestroy(graph));
}
