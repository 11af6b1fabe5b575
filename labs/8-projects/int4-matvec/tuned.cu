// The memory delivers a weight in the time of about four instructions, so unpacking may take no more. Here a weight
// costs one integer instruction and one multiply-add, and all other work is shared by many rows.
#include <gpu/async_copy.h>
#include <gpu/gpu.h>

#include "lab.h"

constexpr int wordsPerChunk = 4;  // A thread loads 16 bytes of a row.
constexpr int chunk = wordsPerChunk * weightsPerWord;
constexpr int chunksInGroup = groupSize / chunk;
constexpr int rowsInFlight = 3, mostRows = 28;
constexpr int mostBlockSize = 16384 / chunk;  // A thread for each chunk of the longest row.

// A whole number below 2^24, read as a float with no conversion, is that number times 2^-149. A GPU multiplies such
// subnormal floats at full speed. So a code is only masked, and its factor from x makes up for its place in the word.
constexpr int codesInPlace = 6;
constexpr float enlargement = 0x1p100f, restoration = 0x1p49f;

// The last two codes are shifted down and not masked, so the first of them has 16 times the second added to it.
__device__ unsigned codeOf(unsigned word, int i) { return i < codesInPlace ? word & 15u << 4 * i : word >> 4 * i; }

// A thread's values of x, which serve all of the block's rows.
struct Factors {
  float scaled[wordsPerChunk][weightsPerWord], zeroPointTimesSum = 0;

  __device__ explicit Factors(const gpuHalf* x) {
#pragma unroll
    for (int word = 0; word < wordsPerChunk; ++word) {
      uint4 bits = reinterpret_cast<const uint4*>(x)[word];
      gpuHalf halves[weightsPerWord];
      memcpy(static_cast<void*>(halves), &bits, sizeof bits);
#pragma unroll
      for (int i = 0; i < weightsPerWord; ++i) {
        scaled[word][i] = gpuHalfToFloat(halves[i]) * (enlargement / (i < codesInPlace ? 1 << 4 * i : 1));
        zeroPointTimesSum += zeroPoint * gpuHalfToFloat(halves[i]);
      }
      scaled[word][weightsPerWord - 1] -= 16 * scaled[word][weightsPerWord - 2];
    }
  }

  __device__ float dot(uint4 bits) const {
    const unsigned words[] = {bits.x, bits.y, bits.z, bits.w};
    float sum = 0;
#pragma unroll
    for (int word = 0; word < wordsPerChunk; ++word) {
#pragma unroll
      for (int i = 0; i < weightsPerWord; ++i) sum += __uint_as_float(codeOf(words[word], i)) * scaled[word][i];
    }
    return sum * restoration - zeroPointTimesSum;
  }
};

constexpr int scalesInPiece = 8;

// Starts to copy scales[begin] to scales[end - 1], in aligned pieces of 16 bytes. Returns the copy of the first.
__device__ const gpuHalf* startCopyOfScales(gpuHalf* shared, const gpuHalf* scales, unsigned begin, unsigned end,
                                            unsigned count) {
  unsigned start = begin - begin % scalesInPiece, endOfPieces = count - count % scalesInPiece;
  unsigned piece = start + threadIdx.x * scalesInPiece, single = endOfPieces + threadIdx.x;
  if (piece < min(end, endOfPieces)) gpuCopyAsync<16>(&shared[piece - start], &scales[piece]);
  if (single < end) shared[single - start] = scales[single];
  gpuCommitCopies();
  return &shared[begin - start];
}

// A thread takes the same chunk of each of the block's rows. Its sums wait in shared memory, and are scaled and added
// up at the end.
__global__ void __launch_bounds__(mostBlockSize, gpuMinBlocks(mostBlockSize, 2))
    matvecKernel(const uint4* __restrict__ words, const gpuHalf* __restrict__ scales, const gpuHalf* __restrict__ x,
                 float* __restrict__ y, int rows, int chunks, int rowsPerBlock) {
  extern __shared__ __align__(16) float sums[];  // rowsPerBlock x chunks, and then the scales of those rows.
  int top = blockIdx.x * rowsPerBlock, height = min(rowsPerBlock, rows - top), thread = threadIdx.x;
  int groups = chunks / chunksInGroup;
  const gpuHalf* ownScales = startCopyOfScales(reinterpret_cast<gpuHalf*>(sums + rowsPerBlock * chunks), scales,
                                               top * groups, (top + height) * groups, rows * groups);
  if (thread < chunks) {
    uint4 bits[rowsInFlight];
    const uint4* next = words + (top * chunks + thread);
#pragma unroll
    for (int i = 0; i < rowsInFlight; ++i, next += chunks) {
      if (i < height) bits[i] = *next;
    }
    const Factors factors(x + thread * chunk);

    // As soon as a row's registers are free, the load of a later row starts.
    float* sum = &sums[thread];
    for (int first = 0; first < height; first += rowsInFlight) {
#pragma unroll
      for (int i = 0; i < rowsInFlight && first + i < height; ++i, next += chunks, sum += chunks) {
        *sum = factors.dot(bits[i]);
        if (first + i + rowsInFlight < height) bits[i] = *next;
      }
    }
  }
  gpuWaitForCopies();
  __syncthreads();

  // A team of lanes adds up each row. Shuffles need the whole warp, so all teams take the same number of turns.
  constexpr int teamSize = 8;
  static_assert(chunksInGroup == 4, "a group's sums are read as a float4");
  for (int first = 0; first < height; first += blockDim.x / teamSize) {
    int row = first + thread / teamSize;
    float total = 0;
#pragma unroll 4
    for (int group = thread % teamSize; row < height && group < groups; group += teamSize) {
      float4 four = reinterpret_cast<const float4*>(sums)[row * groups + group];
      total += (four.x + four.y + four.z + four.w) * gpuHalfToFloat(ownScales[row * groups + group]);
    }
    for (int distance = teamSize / 2; distance > 0; distance /= 2) total += gpuShflXor(total, distance);
    if (row < height && thread % teamSize == 0) y[top + row] = total;
  }
}

void int4Matvec(const unsigned* words, const gpuHalf* scales, const gpuHalf* x, float* y, int rows, int columns) {
  constexpr int threadsPerSm = 2 * mostBlockSize, spareBytes = 2 * scalesInPiece * sizeof(gpuHalf);
  constexpr int bytesForRows = (48 << 10) - spareBytes;
  int multiprocessors = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, 0));
  int chunks = columns / chunk, threads = (chunks + gpuMaxWarpSize - 1) / gpuMaxWarpSize * gpuMaxWarpSize;
  int bytesPerRow = chunks * sizeof(float) + columns / groupSize * sizeof(gpuHalf);

  // The rows are shared out evenly among as few whole waves of blocks as can take them.
  int wave = multiprocessors * (threadsPerSm / threads);
  int waves = (rows - 1) / (wave * min(mostRows, bytesForRows / bytesPerRow)) + 1;
  int rowsPerBlock = (rows - 1) / (waves * wave) + 1;
  matvecKernel<<<(rows - 1) / rowsPerBlock + 1, threads, rowsPerBlock * bytesPerRow + spareBytes>>>(
      reinterpret_cast<const uint4*>(words), scales, x, y, rows, chunks, rowsPerBlock);
  GPU_CHECK(gpuGetLastError());
}
