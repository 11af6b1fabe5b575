// expect: clean
// Textures over linear memory, in one and three dimensions, and in layers, read as scalars and as vectors.
#include <cassert>
#include <cstdio>
#include <vector>

constexpr int width = 4, height = 3, depth = 2;

// Each texel holds its own index, and minus that.
std::vector<short2> makeTexels() {
  std::vector<short2> texels;
  for (short i = 0; i < width * height * depth; i++) texels.push_back(make_short2(i, -i));
  return texels;
}

cudaTextureObject_t makeTexture(const cudaResourceDesc& resource) {
  cudaTextureDesc description = {};
  for (auto& mode : description.addressMode) mode = cudaAddressModeClamp;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &description, nullptr);
  return texture;
}

cudaTextureObject_t textureOverArray(cudaArray_t& array, size_t rows, size_t slices, unsigned flags) {
  std::vector<short2> texels = makeTexels();
  cudaChannelFormatDesc format = cudaCreateChannelDesc<short2>();
  cudaMalloc3DArray(&array, &format, make_cudaExtent(width, rows, slices), flags);
  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(width, rows == 0 ? 1 : rows, slices == 0 ? 1 : slices);
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), width * sizeof(short2), width, copy.extent.height);
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return makeTexture(resource);
}

struct Textures {
  cudaTextureObject_t linear, line, volume, lines, planes;
};

__global__ void check(Textures textures) {
  int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z, index = (z * height + y) * width + x;
  assert(tex1Dfetch<short2>(textures.linear, index).y == -index && tex1Dfetch<short2>(textures.linear, 999).x == 0);
  assert(tex1D<short>(textures.line, x + 0.5F) == x && tex1D<short>(textures.line, 50) == width - 1);
  assert(tex3D<short2>(textures.volume, x, y, z).y == -index);
  assert(tex1DLayered<short2>(textures.lines, x, z).x == z * width + x);
  short2 texel;
  tex2DLayered(&texel, textures.planes, x, y, z);
  assert(texel.x == index && texel.y == -index);
}

int main() {
  std::vector<short2> texels = makeTexels();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.desc = cudaCreateChannelDesc<short2>();
  resource.res.linear.sizeInBytes = texels.size() * sizeof(short2);
  cudaMalloc(&resource.res.linear.devPtr, resource.res.linear.sizeInBytes);
  cudaMemcpy(resource.res.linear.devPtr, texels.data(), resource.res.linear.sizeInBytes, cudaMemcpyHostToDevice);

  cudaArray_t arrays[4];
  Textures textures{makeTexture(resource), textureOverArray(arrays[0], 0, 0, 0),
                    textureOverArray(arrays[1], height, depth, 0),
                    textureOverArray(arrays[2], 0, depth, cudaArrayLayered),
                    textureOverArray(arrays[3], height, depth, cudaArrayLayered)};
  check<<<1, dim3(width, height, depth)>>>(textures);
  cudaDeviceSynchronize();
  for (auto texture : {textures.linear, textures.line, textures.volume, textures.lines, textures.planes})
    cudaDestroyTextureObject(texture);
  for (cudaArray_t array : arrays) cudaFreeArray(array);
  cudaFree(resource.res.linear.devPtr);
  bool ok = cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
  puts(ok ? "ok" : "wrong");
  return ok ? 0 : 1;
}
