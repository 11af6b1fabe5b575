// expect: clean
// A child graph writes the faces of a cube through a surface, and its parent reads them back as a cube map.
#include <cstdio>

constexpr int side = 2, faces = 6;

__global__ void paint(cudaSurfaceObject_t surface) {
  const float colour = 100 * blockIdx.x + 10 * threadIdx.y + threadIdx.x;
  surf2DLayeredwrite(colour, surface, threadIdx.x * sizeof(float), threadIdx.y, blockIdx.x);
  surf2DLayeredwrite(-1.0f, surface, side * sizeof(float), threadIdx.y, blockIdx.x, cudaBoundaryModeZero);
}

__global__ void readEdges(cudaSurfaceObject_t surface, float* seen) {
  seen[faces] = surf2DLayeredread<float>(surface, 64, -3, 2, cudaBoundaryModeClamp);
  surf2DLayeredread(&seen[faces + 1], surface, 0, side, 2, cudaBoundaryModeZero);
}

__global__ void look(cudaTextureObject_t cube, float* seen) {
  float direction[] = {0.5f, 0.5f, -0.5f};
  direction[threadIdx.x / 2] = threadIdx.x % 2 == 0 ? 1 : -1;
  seen[threadIdx.x] = texCubemap<float>(cube, direction[0], direction[1], direction[2]);
}

template <class Enqueue>
cudaGraph_t capture(cudaStream_t stream, Enqueue enqueue) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  enqueue();
  cudaStreamEndCapture(stream, &graph);
  return graph;
}

int main() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc layers{}, sides{};
  cudaMalloc3DArray(&layers.res.array.array, &format, {side, side, faces},
                    cudaArrayLayered | cudaArraySurfaceLoadStore);
  cudaMalloc3DArray(&sides.res.array.array, &format, {side, side, faces}, cudaArrayCubemap);
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &layers);
  cudaTextureDesc sampling{};
  sampling.normalizedCoords = 1;
  cudaTextureObject_t cube;
  cudaCreateTextureObject(&cube, &sides, &sampling, nullptr);
  float* seen;
  cudaMallocManaged(&seen, (faces + 2) * sizeof(float));

  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaGraph_t painting = capture(stream, [&] { paint<<<faces, dim3(side, side), 0, stream>>>(surface); });
  cudaGraph_t reading = capture(stream, [&] { readEdges<<<1, 1, 0, stream>>>(surface, seen); });
  cudaGraph_t both;
  cudaGraphNode_t first, second;
  cudaGraphCreate(&both, 0);
  cudaGraphAddChildGraphNode(&second, both, nullptr, 0, reading);
  cudaGraphAddChildGraphNode(&first, both, nullptr, 0, painting);
  cudaGraphAddDependencies(both, &first, &second, nullptr, 1);
  size_t nodeCount = 0;
  cudaGraphGetNodes(both, nullptr, &nodeCount);
  cudaGraphExec_t executable;
  cudaGraphInstantiate(&executable, both);
  cudaGraphLaunch(executable, stream);

  cudaMemcpy3DParms copy{};
  copy.srcArray = layers.res.array.array;
  copy.dstArray = sides.res.array.array;
  copy.extent = {side, side, faces};
  copy.kind = cudaMemcpyDeviceToDevice;
  cudaMemcpy3D(&copy);
  look<<<1, faces>>>(cube, seen);
  cudaDeviceSynchronize();

  const float wanted[] = {1, 100, 201, 311, 401, 500, 201, 0};
  bool isRight = nodeCount == 2;
  for (int at = 0; at < faces + 2; ++at) isRight = isRight && seen[at] == wanted[at];
  cudaDestroySurfaceObject(surface);
  cudaDestroyTextureObject(cube);
  cudaFreeArray(layers.res.array.array);
  cudaFreeArray(sides.res.array.array);
  cudaFree(seen);
  puts(isRight ? "ok" : "wrong");
}
