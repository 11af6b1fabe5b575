// Work above kernels: copies, streams and graphs. These times depend on the host and on PCIe too.
#include "../stopwatch.h"

__global__ void work(float* values, int steps) {
  float value = values[threadNumber()];
  for (int step = 0; step < steps; ++step) value = value * value + 0.1F;
  values[threadNumber()] = value;
}

int main() {
  constexpr int n = 1 << 22, bytes = n * sizeof(float), streamCount = 4;
  DeviceArray<float> values(4 * n), other(4 * n);
  std::vector<float> pageable(n);
  float* pinned = nullptr;
  cudaMallocHost(&pinned, bytes);
  std::fill_n(pinned, n, 0.0F);
  timeIt("upload", "pageable", [&] { cudaMemcpy(values, pageable.data(), bytes, cudaMemcpyHostToDevice); });
  timeIt("upload", "pinned", [&] { cudaMemcpy(values, pinned, bytes, cudaMemcpyHostToDevice); });
  timeIt("upload", "in-pieces", [&] {
    for (int at = 0; at < n; at += n / 256) cudaMemcpy(values + at, pinned + at, bytes / 256, cudaMemcpyHostToDevice);
  });
  timeIt("download", "pageable", [&] { cudaMemcpy(pageable.data(), values, bytes, cudaMemcpyDeviceToHost); });
  timeIt("download", "pinned", [&] { cudaMemcpy(pinned, values, bytes, cudaMemcpyDeviceToHost); });
  timeIt("on-device", "copy", [&] { cudaMemcpy(other, values, 4 * bytes, cudaMemcpyDeviceToDevice); });
  timeIt("on-device", "memset", [&] { cudaMemset(other, 0, 4 * bytes); });

  cudaStream_t streams[streamCount];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  auto inChunks = [&](int chunks) {
    for (int chunk = 0, size = n / chunks; chunk < chunks; ++chunk) {
      cudaStream_t stream = streams[chunk % streamCount];
      cudaMemcpyAsync(values + chunk * size, pinned + chunk * size, bytes / chunks, cudaMemcpyHostToDevice, stream);
      work<<<size / 256, 256, 0, stream>>>(values + chunk * size, 64);
      cudaMemcpyAsync(pinned + chunk * size, values + chunk * size, bytes / chunks, cudaMemcpyDeviceToHost, stream);
    }
  };
  timeIt("round-trip", "in-sequence", [&] { inChunks(1); });
  timeIt("round-trip", "8-chunks", [&] { inChunks(8); });
  timeIt("round-trip", "zero-copy", [&] { work<<<n / 256, 256>>>(pinned, 64); });

  auto smallKernels = [&](int used) {
    for (int k = 0; k < streamCount; ++k) work<<<8, 256, 0, streams[k % used]>>>(values + k * 2048, 20'000);
  };
  timeIt("small-kernels", "1-stream", [&] { smallKernels(1); });
  timeIt("small-kernels", "4-streams", [&] { smallKernels(streamCount); });

  auto manyLaunches = [&](bool waits) {
    for (int launch = 0; launch < 100; ++launch) {
      work<<<4, 256, 0, streams[0]>>>(values, 1);
      if (waits) cudaStreamSynchronize(streams[0]);
    }
  };
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
  manyLaunches(false);
  cudaStreamEndCapture(streams[0], &graph);
  cudaGraphInstantiate(&executable, graph, 0);
  timeIt("100-launches", "with-waits", [&] { manyLaunches(true); });
  timeIt("100-launches", "queued", [&] { manyLaunches(false); });
  timeIt("100-launches", "graph", [&] { cudaGraphLaunch(executable, streams[0]); });
  cudaFreeHost(pinned);
}
