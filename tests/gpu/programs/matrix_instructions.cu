// Only compiled, by the script matrix-instructions. With ORDINARY, the same products are written as loops.
#include <gpu/async_copy.h>
#include <gpu/matrix_tile.h>

template <typename Element, typename Sum>
__global__ void multiplyKernel(const Element* a, const Element* b, Sum* c) {
#ifdef ORDINARY
  Sum sum = 0;
  for (int k = 0; k < gpuTileSize; ++k) sum += Sum(float(a[threadIdx.y * 16 + k]) * float(b[k * 16 + threadIdx.x]));
  c[threadIdx.y * 16 + threadIdx.x] = sum;
#else
  gpuTileA<Element> left;
  gpuTileB<Element> right;
  gpuTileSum<Sum> sum;
  gpuLoadTile(left, a, gpuTileSize);
  if constexpr (std::is_same_v<Element, gpuHalf>) {
    __shared__ __align__(16) gpuHalf staged[gpuTileSize * gpuTileSize];
    gpuCopyAsync<16>(staged + 8 * threadIdx.x, b + 8 * threadIdx.x);
    gpuCommitCopies();
    gpuWaitForCopies();
    __syncthreads();
    gpuLoadSharedTile(right, [&](int row, int column) { return staged + row * gpuTileSize + column; });
  } else {
    gpuLoadTile(right, b, gpuTileSize);
  }
  gpuMultiplyTiles(sum, left, right);
  gpuStoreTile(sum, c, gpuTileSize);
#endif
}

template __global__ void multiplyKernel(const gpuHalf*, const gpuHalf*, float*);
template __global__ void multiplyKernel(const signed char*, const signed char*, int*);
