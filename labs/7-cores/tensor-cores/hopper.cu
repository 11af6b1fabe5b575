// The epilogue: the same product for Hopper GPUs (H100, H200) alone, with what no portable layer can offer.
//
//   TMA    a copy engine. One thread names a tile by its coordinates, and the engine moves it, minding the edges.
//   wgmma  four warps, a warpgroup, start a product of tiles that stay in shared memory, and need not wait for it.
//
// So no thread loads a or b. One thread, the producer, keeps a ring of stages full, and two warpgroups consume them:
//
//   global memory --TMA--> [stage][stage][stage][stage] --wgmma--> registers --> shared memory --TMA--> c
//                          `full` tells the consumers, and `empty` the producer
//
// The instructions exist only as PTX, and only for sm_90a. NVIDIA's PTX manual describes each of them.
#include <cuda.h>
#include <gpu/gpu.h>

#include <cstdint>

#include "lab.h"

constexpr int lanes = 32;
constexpr int warpgroupSize = 4 * lanes;
constexpr int consumerGroups = 2;
constexpr int consumerThreads = consumerGroups * warpgroupSize;
constexpr int blockSize = consumerThreads + warpgroupSize;  // Of the last warpgroup, one thread works.

// A wgmma makes 64 rows, 16 in each warp, from a depth of 16.
constexpr int warpRows = 16, groupRows = 64, wgmmaDepth = 16;
constexpr int tileRows = consumerGroups * groupRows;
constexpr int stageCount = 4;

// Everything in shared memory has rows of 128 bytes, so a wider tile lies there in strips. The 16-byte pieces of a row
// are swizzled: XORed with the row's number, which puts a column's pieces in different banks. That repeats every
// eight rows.
constexpr int rowBytes = 128, swizzleRows = 8;
constexpr int halvesInRow = rowBytes / sizeof(gpuHalf), floatsInRow = rowBytes / sizeof(float);
constexpr int tileDepth = halvesInRow;

// Two blocks, one above the other in c, form a cluster. Both need the same tile of b: each fetches half for both.
constexpr int clusterSize = 2;
constexpr int clusterRows = clusterSize * tileRows;
constexpr int depthPerBlock = tileDepth / clusterSize;

template <int tileColumns>
struct Stage {
  gpuHalf a[tileRows][tileDepth];
  gpuHalf b[tileColumns / halvesInRow][tileDepth][halvesInRow];
};

// A warp's strip of c, on its way out.
using OutputStrip = float[warpRows][floatsInRow];

// A barrier in shared memory, which counts arrivals and bytes. When all have come, it starts its next phase.
using Barrier = std::uint64_t;

template <int tileColumns>
struct SharedMemory {
  Stage<tileColumns> stages[stageCount];
  OutputStrip strips[consumerThreads / lanes][2];  // One is filled while the other leaves.
  Barrier full[stageCount];
  Barrier empty[stageCount];
};

struct Product {
  CUtensorMap a, b, c;  // What TMA knows of each matrix.
  float* plainC;        // For when its rows are not aligned enough for TMA.
  int m, n, k;
};

// The instructions ----------------------------------------------------------------------------------------------------

__device__ unsigned sharedAddress(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ void initialise(Barrier& barrier, int arrivals) {
  asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(sharedAddress(&barrier)), "r"(arrivals) : "memory");
}

// Returns once the barrier's latest phase of this parity is over. On a new barrier, that holds for parity 1.
__device__ void waitFor(Barrier& barrier, int parity) {
  for (int isOver = 0; isOver == 0;) {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.s32 %0, 1, 0, p; }"
                 : "=r"(isOver)
                 : "r"(sharedAddress(&barrier)), "r"(parity)
                 : "memory");
  }
}

__device__ void arriveAndExpect(Barrier& barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(sharedAddress(&barrier)), "r"(bytes)
               : "memory");
}

// At the barrier that another block of the cluster has in the same place.
__device__ void arriveInBlock(Barrier& barrier, int block) {
  unsigned address = sharedAddress(&barrier);
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(block));
  asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(address) : "memory");
}

__device__ void syncCluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }

// TMA works beside the threads, and sees their earlier writes to shared memory only after this.
__device__ void fenceForTma() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }

// What lies outside the matrix arrives as zeros. The barrier counts the bytes.
__device__ void startLoad(void* to, const CUtensorMap& from, int row, int column, Barrier& barrier) {
  asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
               :
               : "r"(sharedAddress(to)), "l"(&from), "r"(column), "r"(row), "r"(sharedAddress(&barrier))
               : "memory");
}

// One read, which goes to this place and this barrier in every block of the cluster.
__device__ void startLoadForCluster(void* to, const CUtensorMap& from, int row, int column, Barrier& barrier) {
  constexpr std::uint16_t allBlocks = (1 << clusterSize) - 1;
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1, {%2, %3}], [%4], %5;"
      :
      : "r"(sharedAddress(to)), "l"(&from), "r"(column), "r"(row), "r"(sharedAddress(&barrier)), "h"(allBlocks)
      : "memory");
}

// What lies outside the matrix is dropped.
__device__ void startStore(const CUtensorMap& to, int row, int column, const void* from) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3]; cp.async.bulk.commit_group;"
               :
               : "l"(&to), "r"(column), "r"(row), "r"(sharedAddress(from))
               : "memory");
}

// Until all but this thread's newest `pending` stores have read their shared memory.
template <int pending>
__device__ void waitForStores() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(pending) : "memory");
}

// How wgmma finds a tile: its address, the steps to its next strip and its next 8 rows (all over 16), and its swizzle.
__device__ std::uint64_t describeTile(const gpuHalf* tile) {
  constexpr std::uint64_t toNextStrip = tileDepth * rowBytes / 16, toNextRows = swizzleRows * rowBytes / 16;
  constexpr std::uint64_t swizzleOf128Bytes = 1;
  return (sharedAddress(tile) / 16 & 0x3fff) | toNextStrip << 16 | toNextRows << 32 | swizzleOf128Bytes << 62;
}

// The instruction names every register of the sums, so its text and its operands are long lists.
#define FIVE(tens, a, b, c, d, e) "%" #tens #a ", %" #tens #b ", %" #tens #c ", %" #tens #d ", %" #tens #e ", "
#define TEN(tens) FIVE(tens, 0, 1, 2, 3, 4) FIVE(tens, 5, 6, 7, 8, 9)
#define NAMES_30 TEN() TEN(1) TEN(2)
#define NAMES_120 NAMES_30 TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9) TEN(10) TEN(11)
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)

// Starts sums += a * b, for 256 or 64 columns. The last five numbers say: add; negate neither; transpose only b.
__device__ void startProduct(float (&sums)[128], std::uint64_t a, std::uint64_t b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n256k16.f32.f16.f16 {" NAMES_120
               "%120, %121, %122, %123, %124, %125, %126, %127}, %128, %129, 1, 1, 1, 0, 1;"
               : SUMS_64(0), SUMS_64(64)
               : "l"(a), "l"(b));
}
__device__ void startProduct(float (&sums)[32], std::uint64_t a, std::uint64_t b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {" NAMES_30 "%30, %31}, %32, %33, 1, 1, 1, 0, 1;"
               : SUMS_16(0), SUMS_16(16)
               : "l"(a), "l"(b));
}

__device__ void beginProducts() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ void commitProducts() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Until all but the newest `pending` committed groups are done.
template <int pending>
__device__ void waitForProducts() {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory");
}

// The compiler does not know that wgmma uses its registers later, so keep it from moving their other uses past here.
template <int count>
__device__ void pinRegisters(float (&sums)[count]) {
#pragma unroll
  for (float& sum : sums) asm volatile("" : "+f"(sum)::"memory");
}

// The kernel ----------------------------------------------------------------------------------------------------------

__host__ __device__ int divideRoundingUp(int count, int size) { return (count + size - 1) / size; }

// Calls visit(row, column) for each of this block's tiles of c. A block stays for many tiles, so that its producer
// fetches the next while the consumers finish the last. Tiles go in bands, down and then across: those that are in work
// at one time form a square, and so share the most in the L2 cache.
template <int tileColumns, typename Visit>
__device__ void forEachTile(const Product& product, Visit visit) {
  constexpr int bandHeight = 8;
  int down = divideRoundingUp(product.m, clusterRows), across = divideRoundingUp(product.n, tileColumns);
  for (int tile = blockIdx.x / clusterSize; tile < down * across; tile += gridDim.x / clusterSize) {
    int bandTop = tile / (bandHeight * across) * bandHeight, height = min(bandHeight, down - bandTop);
    int inBand = tile - bandTop * across;
    visit((bandTop + inBand % height) * clusterRows + blockIdx.x % clusterSize * tileRows,
          inBand / height * tileColumns);
  }
}

// A place in the ring of stages, and the parity of the lap.
struct RingPlace {
  int stage = 0, lap = 0;

  __device__ void advance() {
    stage = (stage + 1) % stageCount;
    if (stage == 0) lap ^= 1;
  }
};

template <int tileColumns>
__device__ void produce(const Product& product, SharedMemory<tileColumns>& shared) {
  int ownPart = blockIdx.x % clusterSize * depthPerBlock;
  RingPlace place;
  forEachTile<tileColumns>(product, [&](int row, int column) {
    for (int start = 0; start < product.k; start += tileDepth, place.advance()) {
      Stage<tileColumns>& stage = shared.stages[place.stage];
      Barrier& full = shared.full[place.stage];
      waitFor(shared.empty[place.stage], place.lap ^ 1);
      arriveAndExpect(full, sizeof stage);
      startLoad(stage.a, product.a, row, start, full);
      for (int strip = 0; strip < tileColumns / halvesInRow; ++strip) {
        startLoadForCluster(stage.b[strip][ownPart], product.b, start + ownPart, column + strip * halvesInRow, full);
      }
    }
  });
}

// A lane's share of a strip of its warp's sums.
constexpr int sumsInStrip = warpRows * floatsInRow / lanes;

// Calls visit(row, column, first, second) for each of this lane's pairs of neighbours in a strip.
template <typename Visit>
__device__ void forEachPair(const float* sums, Visit visit) {
  int lane = threadIdx.x % lanes;
#pragma unroll
  for (int pair = 0; pair < sumsInStrip / 2; ++pair) {
    visit(lane / 4 + pair % 2 * 8, lane % 4 * 2 + pair / 2 * 8, sums[2 * pair], sums[2 * pair + 1]);
  }
}

// The warp only lays the strip out in shared memory. TMA then writes it, in whole rows.
__device__ void storeWithTma(const Product& product, const float* sums, OutputStrip& out, int top, int left) {
  waitForStores<1>();
  __syncwarp();
  forEachPair(sums, [&](int row, int column, float first, float second) {
    int swizzled = column ^ (row % swizzleRows * 4);
    *reinterpret_cast<float2*>(&out[row][swizzled]) = make_float2(first, second);
  });
  fenceForTma();
  __syncwarp();
  if (threadIdx.x % lanes == 0) startStore(product.c, top, left, out);
}

__device__ void storeDirectly(const Product& product, const float* sums, int top, int left) {
  forEachPair(sums, [&](int row, int column, float first, float second) {
    float* place = product.plainC + size_t(top + row) * product.n + left + column;
    if (top + row < product.m && left + column < product.n) place[0] = first;
    if (top + row < product.m && left + column + 1 < product.n) place[1] = second;
  });
}

// Keeps a warpgroup's sums, and adds the stages' products to them.
template <int tileColumns>
class Multiplier {
 public:
  __device__ Multiplier(SharedMemory<tileColumns>& shared, int groupTop) : shared_(shared), groupTop_(groupTop) {}

  __device__ void startTile() {
#pragma unroll
    for (float& sum : sums) sum = 0;
    pinRegisters(sums);
    previousStage_ = -1;
  }

  __device__ void addStage() {
    const Stage<tileColumns>& stage = shared_.stages[place_.stage];
    waitFor(shared_.full[place_.stage], place_.lap);
    std::uint64_t a = describeTile(stage.a[groupTop_]), b = describeTile(stage.b[0][0]);
    beginProducts();
#pragma unroll
    for (int i = 0; i < tileDepth; i += wgmmaDepth)
      startProduct(sums, a + i * sizeof(gpuHalf) / 16, b + i * rowBytes / 16);
    commitProducts();

    // Wait only for the stage before, so that the tensor cores always have work queued.
    waitForProducts<1>();
    releasePreviousStage();
    previousStage_ = place_.stage;
    place_.advance();
  }

  __device__ void finishTile() {
    waitForProducts<0>();
    pinRegisters(sums);
    releasePreviousStage();
  }

  float sums[groupRows * tileColumns / warpgroupSize];

 private:
  // Both producers write to a stage, so each warpgroup tells both when it has finished with one.
  __device__ void releasePreviousStage() {
    int block = threadIdx.x % warpgroupSize;
    if (previousStage_ >= 0 && block < clusterSize) arriveInBlock(shared_.empty[previousStage_], block);
  }

  SharedMemory<tileColumns>& shared_;
  int groupTop_;
  RingPlace place_;
  int previousStage_ = -1;
};

// All blocks finish a tile at about the same time, and memory cannot take all their sums at once. To keep the tensor
// cores from waiting, most strips are held back in spare registers, and leave during the next tile's first stages.
template <int tileColumns, bool alignedC>
__device__ void consume(const Product& product, SharedMemory<tileColumns>& shared) {
  constexpr int strips = tileColumns / floatsInRow;
  constexpr int firstHeld = alignedC ? 2 : strips;  // Two fit in the warp's shared memory at once.
  constexpr int stagesBetweenStrips = 4;

  // The shuffle shows the compiler that the whole warp has the same number, so that it computes addresses only once.
  int warp = __shfl_sync(~0u, threadIdx.x / lanes, 0);
  Multiplier<tileColumns> multiplier(shared, warp * warpRows / groupRows * groupRows);

  float finished[strips * sumsInStrip];
  int finishedTop = -1, finishedLeft = 0;
  auto store = [&](int strip) {
    if (finishedTop < 0) return;
    const float* sums = &finished[strip * sumsInStrip];
    int left = finishedLeft + strip * floatsInRow;
    if (alignedC) {
      storeWithTma(product, sums, shared.strips[warp][strip % 2], finishedTop, left);
    } else {
      storeDirectly(product, sums, finishedTop, left);
    }
  };

  forEachTile<tileColumns>(product, [&](int row, int column) {
    int stagesLeft = divideRoundingUp(product.k, tileDepth);
    auto addStages = [&](int most) {
#pragma unroll 1
      for (; most > 0 && stagesLeft > 0; --most, --stagesLeft) multiplier.addStage();
    };
    multiplier.startTile();
#pragma unroll
    for (int strip = firstHeld; strip < strips; ++strip) {
      addStages(stagesBetweenStrips);
      store(strip);
    }
    addStages(stagesLeft);
    multiplier.finishTile();

#pragma unroll
    for (int i = 0; i < strips * sumsInStrip; ++i) finished[i] = multiplier.sums[i];
    finishedTop = row + warp * warpRows;
    finishedLeft = column;
#pragma unroll
    for (int strip = 0; strip < firstHeld; ++strip) store(strip);
  });
#pragma unroll
  for (int strip = firstHeld; strip < strips; ++strip) store(strip);
  waitForStores<0>();
}

// TMA reads its maps from memory: __grid_constant__ lets it use the argument where it lies.
template <int tileColumns, bool alignedC>
__global__ void __cluster_dims__(clusterSize, 1, 1) __launch_bounds__(blockSize, 1)
    matmulKernel(const __grid_constant__ Product product) {
  extern __shared__ __align__(swizzleRows * rowBytes) char memory[];
  auto& shared = *reinterpret_cast<SharedMemory<tileColumns>*>(memory);
  if (threadIdx.x == 0) {
    for (Barrier& barrier : shared.full) initialise(barrier, 1);
    for (Barrier& barrier : shared.empty) initialise(barrier, clusterSize * consumerGroups);
    fenceForTma();
  }
  syncCluster();

  // The producer's warpgroup hands most of its registers to the consumers.
  if (threadIdx.x < consumerThreads) {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
    consume<tileColumns, alignedC>(product, shared);
  } else {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
    if (threadIdx.x == consumerThreads) produce(product, shared);
  }
  syncCluster();  // A block must outlive the other's last use of its barriers.
}

// The host's part -----------------------------------------------------------------------------------------------------

// TMA needs each row to start at a multiple of this.
constexpr int tmaAlignment = 16;
constexpr int halvesInPiece = tmaAlignment / sizeof(gpuHalf);

// The function is the driver's. Asking the runtime for it saves linking to the driver's library.
static auto findMapEncoder() {
  void* function = nullptr;
#if CUDART_VERSION >= 12050
  GPU_CHECK(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault));
#else
  GPU_CHECK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &function, cudaEnableDefault));
#endif
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(function);
}

// Describes a matrix whose rows are `pitch` elements apart, to be moved in boxes of boxRows rows of 128 bytes.
template <typename T>
static CUtensorMap tensorMap(const T* matrix, int rows, int columns, int pitch, int boxRows) {
  static auto encode = findMapEncoder();
  cuuint64_t sizes[] = {cuuint64_t(columns), cuuint64_t(rows)}, pitchBytes = pitch * sizeof(T);
  cuuint32_t box[] = {rowBytes / sizeof(T), cuuint32_t(boxRows)}, steps[] = {1, 1};
  auto type = sizeof(T) == sizeof(float) ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32 : CU_TENSOR_MAP_DATA_TYPE_FLOAT16;
  CUtensorMap map;
  CUresult result =
      encode(&map, type, 2, const_cast<T*>(matrix), sizes, &pitchBytes, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
             CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_256B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  GPU_CHECK(result == CUDA_SUCCESS ? gpuSuccess : gpuErrorInvalidValue);
  return map;
}

// Each block copies a row, and each thread 16 bytes of it at a time.
__global__ void repackKernel(const gpuHalf* from, gpuHalf* to, int columns, int pitch) {
  from += size_t(blockIdx.x) * columns;
  to += size_t(blockIdx.x) * pitch;
  for (int first = threadIdx.x * halvesInPiece; first < columns; first += blockDim.x * halvesInPiece) {
    alignas(tmaAlignment) gpuHalf piece[halvesInPiece];
#pragma unroll
    for (int i = 0; i < halvesInPiece; ++i) piece[i] = from[min(first + i, columns - 1)];
    *reinterpret_cast<uint4*>(to + first) = *reinterpret_cast<const uint4*>(piece);
  }
}

// An input whose rows are not aligned is first copied to `scratch`, which then moves on.
static CUtensorMap inputMap(const gpuHalf* matrix, int rows, int columns, int boxRows, gpuHalf*& scratch) {
  if (columns % halvesInPiece == 0) return tensorMap(matrix, rows, columns, columns, boxRows);
  int pitch = divideRoundingUp(columns, halvesInRow) * halvesInRow;
  gpuHalf* copy = scratch;
  scratch += size_t(rows) * pitch;
  repackKernel<<<rows, 256>>>(matrix, copy, columns, pitch);
  return tensorMap(copy, rows, columns, pitch, boxRows);
}

static int clusterTiles(const Product& product, int tileColumns) {
  return divideRoundingUp(product.m, clusterRows) * divideRoundingUp(product.n, tileColumns);
}

template <int tileColumns, bool alignedC>
static void launch(const Product& product, int mostClusters) {
  constexpr int sharedBytes = sizeof(SharedMemory<tileColumns>);
  auto kernel = matmulKernel<tileColumns, alignedC>;
  static gpuError_t allowed = gpuFuncSetAttribute(kernel, gpuFuncAttributeMaxDynamicSharedMemorySize, sharedBytes);
  GPU_CHECK(allowed);

  // The fewest clusters that need no more rounds than all would.
  int tiles = clusterTiles(product, tileColumns);
  int clusters = divideRoundingUp(tiles, divideRoundingUp(tiles, mostClusters));
  kernel<<<clusters * clusterSize, blockSize, sharedBytes>>>(product);
  GPU_CHECK(gpuGetLastError());
}

void matmul(const gpuHalf* a, const gpuHalf* b, float* c, int m, int n, int k, gpuHalf* scratch) {
  CUtensorMap mapOfA = inputMap(a, m, k, tileRows, scratch), mapOfB = inputMap(b, k, n, depthPerBlock, scratch);
  bool alignedC = n * sizeof(float) % tmaAlignment == 0;
  Product product{mapOfA, mapOfB, alignedC ? tensorMap(c, m, n, n, warpRows) : CUtensorMap{}, c, m, n, k};

  // Wide tiles read the least, but a small matrix has too few of them for all the SMs.
  int multiprocessors = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, 0));
  int mostClusters = multiprocessors / clusterSize;
  if (2 * clusterTiles(product, 256) > mostClusters) {
    (alignedC ? launch<256, true> : launch<256, false>)(product, mostClusters);
  } else {
    (alignedC ? launch<64, true> : launch<64, false>)(product, mostClusters);
  }
}
