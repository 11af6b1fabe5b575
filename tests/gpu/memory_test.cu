// Every kind of memory, the copies between them, and textures.
#include "suite.h"

constexpr int n = 128;
constexpr size_t bytes = n * sizeof(int);

static __constant__ int constants[4];
static __device__ int variable;

static __global__ void symbolKernel() { variable = constants[1] * constants[3]; }

static __global__ void pitchedKernel(char* image, size_t pitch) {
  reinterpret_cast<int*>(image + blockIdx.x * pitch)[threadIdx.x] += 1;
}

#if GPU_HAS_TEXTURES
static __global__ void sampleKernel(gpuTextureObject_t texture, float x, float y, float* out) {
  *out = tex2D<float>(texture, x, y);
}
static __global__ void fetchKernel(gpuTextureObject_t texture, int index, float* out) {
  *out = tex1Dfetch<float>(texture, index);
}
#else
// The host's code still names the kernels. On such a GPU their tests are skipped.
static __global__ void sampleKernel(gpuTextureObject_t, float, float, float*) {}
static __global__ void fetchKernel(gpuTextureObject_t, int, float*) {}
#endif

TEST_CASE("copies go in every direction") {
  std::vector<int> original = countingFrom(7, n), staged(n), result(n);
  int *first = nullptr, *second = nullptr;
  OK(gpuMalloc(&first, bytes));
  OK(gpuMalloc(reinterpret_cast<void**>(&second), bytes));
  gpuMemcpyKind inferred = gpuMemcpyDefault;
  OK(gpuMemcpy(staged.data(), original.data(), bytes, gpuMemcpyHostToHost));
  OK(gpuMemcpy(first, staged.data(), bytes, gpuMemcpyHostToDevice));
  OK(gpuMemcpy(second, first, bytes, gpuMemcpyDeviceToDevice));
  OK(gpuMemcpy(result.data(), second, bytes, gpuMemcpyDeviceToHost));
  CHECK(result == original);
  OK(gpuMemset(first, 1, bytes));
  OK(gpuMemcpy(result.data(), first, bytes, inferred));
  CHECK(result == std::vector<int>(n, 0x01010101));
  OK(gpuFree(first));
  OK(gpuFree(second));
}

TEST_CASE("more than the device has cannot be allocated") {
  size_t freeBytes = 0, totalBytes = 0;
  OK(gpuMemGetInfo(&freeBytes, &totalBytes));
  CHECK(freeBytes <= totalBytes);
  void* pointer = nullptr;
  CHECK(gpuMalloc(&pointer, totalBytes * 1024) == gpuErrorMemoryAllocation);
  (void)gpuGetLastError();
}

TEST_CASE("pitched rows are copied without their padding") {
  constexpr int columns = 5, rows = 3;
  constexpr size_t rowBytes = columns * sizeof(int);
  std::vector<int> image = countingFrom(0, rows * columns);
  char* device = nullptr;
  size_t pitch = 0;
  OK(gpuMallocPitch(&device, &pitch, rowBytes, rows));
  CHECK(pitch > rowBytes);
  OK(gpuMemcpy2D(device, pitch, image.data(), rowBytes, rowBytes, rows, gpuMemcpyHostToDevice));
  pitchedKernel<<<rows, columns>>>(device, pitch);
  OK(gpuMemcpy2DAsync(image.data(), rowBytes, device, pitch, rowBytes, rows, gpuMemcpyDeviceToHost));
  OK(gpuDeviceSynchronize());
  CHECK(image == countingFrom(1, rows * columns));
  OK(gpuFree(device));
}

TEST_CASE("pinned and stream-ordered memory work in a stream") {
  gpuStream_t stream;
  OK(gpuStreamCreate(&stream));
  int *pinned = nullptr, *alsoPinned = nullptr, *device = nullptr;
  std::vector<int> registered(n);
  OK(gpuMallocHost(&pinned, bytes));
  OK(gpuHostAlloc(&alsoPinned, bytes, gpuHostAllocDefault));
  OK(gpuHostRegister(registered.data(), bytes, gpuHostRegisterDefault));

  OK(gpuMallocAsync(&device, bytes, stream));
  OK(gpuMemsetAsync(device, 0, bytes, stream));
  addKernel<<<1, n, 0, stream>>>(device, 5);
  for (int* host : {pinned, alsoPinned, registered.data()}) {
    OK(gpuMemcpyAsync(host, device, bytes, gpuMemcpyDeviceToHost, stream));
  }
  OK(gpuFreeAsync(device, stream));
  OK(gpuStreamSynchronize(stream));
  for (int* host : {pinned, alsoPinned, registered.data()}) {
    CHECK(std::vector<int>(host, host + n) == std::vector<int>(n, 5));
  }

  OK(gpuHostUnregister(registered.data()));
  OK(gpuFreeHost(pinned));
  OK(gpuFreeHost(alsoPinned));
  OK(gpuStreamDestroy(stream));
}

TEST_CASE("a kernel writes mapped host memory") {
  int *host = nullptr, *device = nullptr;
  OK(gpuHostAlloc(&host, bytes, gpuHostAllocMapped));
  OK(gpuHostGetDevicePointer(&device, host));
  std::iota(host, host + n, 0);
  addKernel<<<1, n>>>(device, 2);
  OK(gpuDeviceSynchronize());
  CHECK(std::vector<int>(host, host + n) == countingFrom(2, n));
  OK(gpuFreeHost(host));
}

TEST_CASE("host and device share managed memory" * needs(&gpuDeviceProp::managedMemory, "managed memory")) {
  int* values = nullptr;
  OK(gpuMallocManaged(&values, bytes, gpuMemAttachGlobal));
  std::iota(values, values + n, 0);
  addKernel<<<1, n>>>(values, 3);
  OK(gpuDeviceSynchronize());
  CHECK(std::vector<int>(values, values + n) == countingFrom(3, n));
  OK(gpuFree(values));
}

TEST_CASE("advice and prefetching keep the values" * needs(&gpuDeviceProp::concurrentManagedAccess, "page migration")) {
  int* values = nullptr;
  OK(gpuMallocManaged(&values, bytes));
  std::iota(values, values + n, 0);
  for (gpuMemoryAdvise advice :
       {gpuMemAdviseSetReadMostly, gpuMemAdviseSetPreferredLocation, gpuMemAdviseSetAccessedBy}) {
    OK(gpuMemAdvise(values, bytes, advice, 0));
  }
  OK(gpuMemPrefetchAsync(values, bytes, 0));
  addKernel<<<1, n>>>(values, 3);
  OK(gpuMemPrefetchAsync(values, bytes, gpuCpuDeviceId));
  OK(gpuDeviceSynchronize());
  CHECK(std::vector<int>(values, values + n) == countingFrom(3, n));
  OK(gpuFree(values));
}

TEST_CASE("symbols are written, read and located") {
  int values[] = {2, 3, 5, 7}, eleven = 11, product = 0, throughAddress = 0;
  OK(gpuMemcpyToSymbol(constants, values, sizeof values));
  OK(gpuMemcpyToSymbol(constants, &eleven, sizeof eleven, 3 * sizeof(int)));
  symbolKernel<<<1, 1>>>();
  OK(gpuMemcpyFromSymbol(&product, variable, sizeof product));
  CHECK(product == 33);
  void* address = nullptr;
  OK(gpuGetSymbolAddress(&address, variable));
  OK(gpuMemcpy(&throughAddress, address, sizeof(int), gpuMemcpyDeviceToHost));
  CHECK(throughAddress == 33);
}

TEST_CASE("a buffer owns its memory") {
  auto first = toDevice(countingFrom(0, n));
  const int* memory = first.data();
  CHECK(first.bytes() == bytes);
  gpu::Buffer<int> second(std::move(first)), third(4);
  third = std::move(second);
  CHECK(third.data() == memory);
  CHECK(toHost(third) == countingFrom(0, n));
  third.copyFrom(countingFrom(9, n).data());
  CHECK(toHost(third) == countingFrom(9, n));
  CHECK(toHost(gpu::Buffer<int>(0)).empty());
}

// One texel: at (x, y), or in linear memory at index x.
static float sample(const gpuResourceDesc& resource, const gpuTextureDesc& sampling, float x, float y = 0) {
  gpuTextureObject_t texture;
  const gpuResourceViewDesc* wholeResource = nullptr;
  OK(gpuCreateTextureObject(&texture, &resource, &sampling, wholeResource));
  gpu::Buffer<float> out(1);
  if (resource.resType == gpuResourceTypeLinear) {
    fetchKernel<<<1, 1>>>(texture, int(x), out.data());
  } else {
    sampleKernel<<<1, 1>>>(texture, x, y, out.data());
  }
  float texel = toHost(out)[0];
  OK(gpuDestroyTextureObject(texture));
  return texel;
}

TEST_CASE("textures filter, and treat their edges as they are told" *
          needs(&gpuDeviceProp::textureSupport, "textures")) {
  const float texels[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  gpuChannelFormatDesc format = gpuCreateChannelDesc<float>();
  gpuArray_t array = static_cast<gpuArray*>(nullptr);
  OK(gpuMallocArray(&array, &format, 4, 2));
  OK(gpuMemcpy2DToArray(array, 0, 0, texels, sizeof texels[0], sizeof texels[0], 2, gpuMemcpyHostToDevice));
  gpuResourceDesc resource{};
  resource.resType = gpuResourceTypeArray;
  resource.res.array.array = array;

  gpuTextureDesc sampling{};
  sampling.readMode = gpuReadModeElementType;
  sampling.filterMode = gpuFilterModeLinear;
  sampling.addressMode[0] = sampling.addressMode[1] = gpuAddressModeClamp;
  CHECK(sample(resource, sampling, 1.0f, 1.0f) == 3.5f);

  sampling.filterMode = gpuFilterModePoint;
  sampling.normalizedCoords = 1;
  auto beyondTheEdge = [&](auto mode) {
    sampling.addressMode[0] = mode;
    return sample(resource, sampling, 1.375f, 0.25f);  // The second texel beyond the first row.
  };
  CHECK(beyondTheEdge(gpuAddressModeClamp) == 4);
  CHECK(beyondTheEdge(gpuAddressModeBorder) == 0);
  CHECK(beyondTheEdge(gpuAddressModeWrap) == 2);
  CHECK(beyondTheEdge(gpuAddressModeMirror) == 3);
  OK(gpuFreeArray(array));
}

TEST_CASE("textures read ordinary memory, and turn bytes into fractions" *
          needs(&gpuDeviceProp::textureSupport, "textures")) {
  constexpr size_t pitch = 512;
  std::vector<unsigned char> texels(2 * pitch, 0);
  texels[pitch + 1] = 255;
  auto memory = toDevice(texels);
  gpuTextureDesc sampling{};
  sampling.readMode = gpuReadModeNormalizedFloat;

  gpuResourceDesc linear{}, pitched{};
  linear.resType = gpuResourceTypeLinear;
  linear.res.linear = {memory.data(), gpuCreateChannelDesc<unsigned char>(), memory.bytes()};
  CHECK(sample(linear, sampling, pitch + 1) == 1.0f);
  pitched.resType = gpuResourceTypePitch2D;
  pitched.res.pitch2D = {memory.data(), gpuCreateChannelDesc<unsigned char>(), 4, 2, pitch};
  CHECK(sample(pitched, sampling, 1.5f, 1.5f) == 1.0f);
  CHECK(sample(pitched, sampling, 1.5f, 0.5f) == 0.0f);
}
