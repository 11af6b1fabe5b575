// Runs every case on an NVIDIA GPU of compute capability 9.0, and writes what came out.
//
//   record_hardware FILE [DENSITY]
#include <cuda_runtime.h>
#include <nvrtc.h>

#include <cstring>
#include <iostream>
#include <memory>
#include <stdexcept>

#include "kernel_source.h"
#include "recording.h"
#include "texture_cases.h"

namespace gpulab::hardware {
namespace {

constexpr unsigned warpLanes = 32;

void check(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

std::string compile(const std::string& source) {
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, source.c_str(), "cases.cu", 0, nullptr, nullptr);
  const char* option = "--gpu-architecture=sm_90";
  bool compiled = nvrtcCompileProgram(program, 1, &option) == NVRTC_SUCCESS;
  std::size_t size = 0;
  (compiled ? nvrtcGetCUBINSize : nvrtcGetProgramLogSize)(program, &size);
  std::string output(size, '\0');
  (compiled ? nvrtcGetCUBIN : nvrtcGetProgramLog)(program, output.data());
  nvrtcDestroyProgram(&program);
  if (!compiled) throw std::runtime_error(output);
  return output;
}

using DeviceMemory = std::unique_ptr<void, decltype(&cudaFree)>;

template <class Element>
DeviceMemory upload(const std::vector<Element>& values) {
  void* pointer = nullptr;
  check(cudaMalloc(&pointer, values.size() * sizeof(Element)));
  check(cudaMemcpy(pointer, values.data(), values.size() * sizeof(Element), cudaMemcpyHostToDevice));
  return {pointer, cudaFree};
}

// The kernel's last parameter is its output.
template <class Element, class... Arguments>
std::vector<Element> launch(cudaLibrary_t library, const std::string& name, std::size_t threads,
                            std::size_t outputsEach, Arguments... arguments) {
  std::vector<Element> results(threads * outputsEach);
  DeviceMemory output = upload(results);
  void* outputPointer = output.get();
  void* pointers[] = {&arguments..., &outputPointer};
  cudaKernel_t kernel = nullptr;
  check(cudaLibraryGetKernel(&kernel, library, name.c_str()));
  check(cudaLaunchKernel(static_cast<const void*>(kernel), threads / warpLanes, warpLanes, pointers, 0, nullptr));
  check(cudaMemcpy(results.data(), outputPointer, results.size() * sizeof(Element), cudaMemcpyDeviceToHost));
  return results;
}

Column runCase(cudaLibrary_t library, std::size_t index, const Case& testCase, int density) {
  Column inputs;
  for (const Column& column : makeInputs(testCase, density)) inputs.insert(inputs.end(), column.begin(), column.end());
  return launch<std::uint64_t>(library, "kernel" + std::to_string(index), inputs.size() / testCase.sources.size(),
                               testCase.results.size(), upload(inputs).get());
}

cudaChannelFormatDesc channelFormatOf(const sim::Texture& texture) {
  auto bits = [&](int channel) { return channel < texture.channelCount ? 8 * texture.channelBytes : 0; };
  return {bits(0), bits(1), bits(2), bits(3), static_cast<cudaChannelFormatKind>(texture.channel)};
}

cudaArray_t uploadArray(const TextureCase& test) {
  auto [width, height, depth] = test.texture.extent;
  cudaChannelFormatDesc format = channelFormatOf(test.texture);
  cudaArray_t array = nullptr;
  cudaExtent shape{width, test.dimensions > 1 ? height : 0, test.dimensions == 3 || test.layered ? depth : 0};
  check(cudaMalloc3DArray(&array, &format, shape, test.layered ? cudaArrayLayered : 0));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {const_cast<std::byte*>(test.texels.data()), test.texture.rowBytes, width, height};
  copy.dstArray = array;
  copy.extent = {width, height, depth};
  copy.kind = cudaMemcpyHostToDevice;
  check(cudaMemcpy3D(&copy));
  return array;
}

Column runTexture(cudaLibrary_t library, const TextureCase& test) {
  const sim::Texture& texture = test.texture;
  DeviceMemory linear = upload(test.texels);
  cudaResourceDesc resource{};
  if (test.dimensions == 0) {
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {linear.get(), channelFormatOf(texture), test.texels.size()};
  } else {
    resource.resType = cudaResourceTypeArray;
    resource.res.array.array = uploadArray(test);
  }
  cudaTextureDesc description{};
  for (int axis = 0; axis < 3; axis++)
    description.addressMode[axis] = static_cast<cudaTextureAddressMode>(texture.addressing[axis]);
  std::memcpy(description.borderColor, texture.border.data(), sizeof description.borderColor);
  description.filterMode = texture.linearFilter ? cudaFilterModeLinear : cudaFilterModePoint;
  description.readMode = texture.readAsNormalizedFloat ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  description.normalizedCoords = static_cast<int>(texture.normalizedCoordinates);

  cudaTextureObject_t object = 0;
  check(cudaCreateTextureObject(&object, &resource, &description, nullptr));
  auto texels = launch<sim::Texel>(library, "sample", test.positions.size(), 1, object, test.dimensions,
                                   static_cast<int>(test.layered), upload(test.positions).get());
  check(cudaDestroyTextureObject(object));
  if (test.dimensions > 0) check(cudaFreeArray(resource.res.array.array));

  Column channels;
  for (const sim::Texel& texel : texels)
    channels.insert(channels.end(), texel.begin(), texel.begin() + texture.channelCount);
  return channels;
}

Recording record(int density) {
  std::vector<Case> cases = instructionCases();
  for (const Case& function : libraryCases()) cases.push_back(function);
  std::string binary = compile(kernelSource(cases));

  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  cudaLibrary_t library = nullptr;
  check(cudaLibraryLoadData(&library, binary.data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  Recording recording{std::string(device.name) + ", CUDA " + std::to_string(CUDART_VERSION), density, {}};
  for (std::size_t index = 0; index < cases.size(); index++) {
    recording.results[cases[index].key()] = runCase(library, index, cases[index], density);
  }
  for (const TextureCase& test : textureCases(density)) recording.results[test.name] = runTexture(library, test);
  return recording;
}

}  // namespace
}  // namespace gpulab::hardware

int main(int argumentCount, char** arguments) {
  if (argumentCount < 2 || argumentCount > 3) {
    std::cerr << "usage: record_hardware FILE [DENSITY]\n";
    return 2;
  }
  try {
    int density = argumentCount == 3 ? std::max(std::stoi(arguments[2]), 1) : 1;
    gpulab::hardware::writeRecording(arguments[1], gpulab::hardware::record(density));
  } catch (const std::exception& error) {
    std::cerr << "record_hardware: " << error.what() << '\n';
    return 1;
  }
}
