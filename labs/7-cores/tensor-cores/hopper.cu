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

// Everything in shared memory has rows of 128 bytes, so a wider tile lies there in strips. The 16-byte pieces of a row
// are swizzled: XORed with the row's number, which puts a column's pieces in different banks. That repeats every
// eight rows.
constexpr int rowBytes = 128, swizzleRows = 8;
constexpr int halvesInRow = rowBytes / sizeof(gpuHalf), floatsInRow = rowBytes / sizeof(float);
constexpr int tileDepth = halvesInRow;

// TMA needs each row to start at a multiple of this.
constexpr int tmaAlignment = 16;
constexpr int halvesInPiece = tmaAlignment / sizeof(gpuHalf);

// In a large product two blocks, one above the other in c, form a cluster. Both need the same tile of b, so each
// fetches half of it for both.
constexpr int pair = 2;
constexpr int pairRows = pair * tileRows;

// b is loaded in whole strips.
__host__ __device__ constexpr int loadedColumns(int tileColumns) {
  return (tileColumns + halvesInRow - 1) / halvesInRow * halvesInRow;
}

template <int tileColumns>
struct Stage {
  gpuHalf a[tileRows][tileDepth];
  gpuHalf b[loadedColumns(tileColumns) / halvesInRow][tileDepth][halvesInRow];
};

// A warp's strip of c, on its way out.
using OutputStrip = float[warpRows][floatsInRow];

// A barrier in shared memory, which counts arrivals and bytes. When all have come, it starts its next phase.
using Barrier = std::uint64_t;

// The narrower the tiles, the more stages fit, and the longer a load may take.
template <int tileColumns>
constexpr int stageCount = (192 << 10) / sizeof(Stage<tileColumns>);

template <int tileColumns>
struct SharedMemory {
  Stage<tileColumns> stages[stageCount<tileColumns>];
  OutputStrip strips[consumerThreads / lanes][2];  // One is filled while the other leaves.
  Barrier full[stageCount<tileColumns>];
  Barrier empty[stageCount<tileColumns>];
};

struct Product {
  CUtensorMap a, b, c;  // What TMA knows of each matrix.
  float* plainC;        // For when its rows are not aligned enough for TMA.
  int m, n, k;
  int blockRows;  // A block loads no more rows of a. Its tile's other rows only feed sums that are never stored.

  __host__ __device__ bool hasAlignedC() const { return n * sizeof(float) % tmaAlignment == 0; }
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
  constexpr std::uint16_t allBlocks = (1 << pair) - 1;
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

// The same, but the L2 cache adds the tile to what is there.
__device__ void startAddition(const CUtensorMap& to, int row, int column, const void* from) {
  asm volatile(
      "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%0, {%1, %2}], [%3];"
      "cp.async.bulk.commit_group;"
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
#define NAMES_60 NAMES_30 TEN(3) TEN(4) TEN(5)
#define NAMES_90 NAMES_60 TEN(6) TEN(7) TEN(8)
#define NAMES_120 NAMES_90 TEN(9) TEN(10) TEN(11)
#define SUMS_4(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SUMS_16(i) SUMS_4(i), SUMS_4(i + 4), SUMS_4(i + 8), SUMS_4(i + 12)
#define SUMS_64(i) SUMS_16(i), SUMS_16(i + 16), SUMS_16(i + 32), SUMS_16(i + 48)

// Starts sums += a * b. The last five numbers say: add; negate neither; transpose only b.
#define DEFINE_PRODUCT(columns, operands, ...)                                                                \
  __device__ void startProduct(float(&sums)[columns / 2], std::uint64_t a, std::uint64_t b) {                 \
    asm volatile("wgmma.mma_async.sync.aligned.m64n" #columns "k16.f32.f16.f16 {" operands ", 1, 1, 1, 0, 1;" \
                 : __VA_ARGS__                                                                                \
                 : "l"(a), "l"(b));                                                                           \
  }
DEFINE_PRODUCT(64, NAMES_30 "%30, %31}, %32, %33", SUMS_16(0), SUMS_16(16))
DEFINE_PRODUCT(128, NAMES_60 "%60, %61, %62, %63}, %64, %65", SUMS_64(0))
DEFINE_PRODUCT(160, NAMES_60 TEN(6) FIVE(7, 0, 1, 2, 3, 4) "%75, %76, %77, %78, %79}, %80, %81", SUMS_64(0),
               SUMS_16(64))
DEFINE_PRODUCT(192, NAMES_90 "%90, %91, %92, %93, %94, %95}, %96, %97", SUMS_64(0), SUMS_16(64), SUMS_16(80))
DEFINE_PRODUCT(256, NAMES_120 "%120, %121, %122, %123, %124, %125, %126, %127}, %128, %129", SUMS_64(0), SUMS_64(64))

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
  for (int i = 0; i < count; ++i) asm volatile("" : "+f"(sums[i])::"memory");
}

// The kernel ----------------------------------------------------------------------------------------------------------

__host__ __device__ int divideRoundingUp(int count, int size) { return (count + size - 1) / size; }

// Calls visit(row, column) for each of this block's tiles of c. A block stays for many tiles, so that its producer
// fetches the next while the consumers finish the last. Tiles go in bands, down and then across: those that are in work
// at one time form a square, and so share the most in the L2 cache.
template <int tileColumns, typename Visit>
__device__ void forEachTile(const Product& product, Visit visit) {
  constexpr int bandHeight = 8;
  int down = divideRoundingUp(product.m, pairRows), across = divideRoundingUp(product.n, tileColumns);
  for (int tile = blockIdx.x / pair; tile < down * across; tile += gridDim.x / pair) {
    int bandTop = tile / (bandHeight * across) * bandHeight, height = min(bandHeight, down - bandTop);
    int inBand = tile - bandTop * across;
    visit((bandTop + inBand % height) * pairRows + blockIdx.x % pair * tileRows, inBand / height * tileColumns);
  }
}

// A place in the ring of stages, and the parity of the lap.
struct RingPlace {
  int stage = 0, lap = 0;

  __device__ void advance(int stages) {
    if (++stage == stages) stage = 0, lap ^= 1;
  }
};

// Fills the ring with the tiles for the sums at (row, column), over the depths from `first` to `end`.
template <bool inPair, int tileColumns>
__device__ void produce(const Product& product, SharedMemory<tileColumns>& shared, RingPlace& place, int row,
                        int column, int first, int end) {
  int ownHalf = blockIdx.x % pair * (tileDepth / pair);
  for (int start = first; start < end; start += tileDepth, place.advance(stageCount<tileColumns>)) {
    Stage<tileColumns>& stage = shared.stages[place.stage];
    Barrier& full = shared.full[place.stage];
    waitFor(shared.empty[place.stage], place.lap ^ 1);
    arriveAndExpect(full, product.blockRows * rowBytes + sizeof stage.b);
    startLoad(stage.a, product.a, row, start, full);
    for (int strip = 0; strip * halvesInRow < tileColumns; ++strip) {
      int left = column + strip * halvesInRow;
      if (inPair) startLoadForCluster(stage.b[strip][ownHalf], product.b, start + ownHalf, left, full);
      if (!inPair) startLoad(stage.b[strip], product.b, start, left, full);
    }
  }
}

// A lane's share of a strip of its warp's sums.
constexpr int sumsInStrip = warpRows * floatsInRow / lanes;

// Calls visit(row, column, first, second) for each of this lane's pairs of neighbours in a strip.
template <typename Visit>
__device__ void forEachPair(const float* sums, Visit visit) {
  int lane = threadIdx.x % lanes;
#pragma unroll
  for (int i = 0; i < sumsInStrip / 2; ++i) {
    visit(lane / 4 + i % 2 * 8, lane % 4 * 2 + i / 2 * 8, sums[2 * i], sums[2 * i + 1]);
  }
}

// The warp only lays the strip out in shared memory. TMA then writes it, in whole rows.
__device__ void storeWithTma(const Product& product, const float* sums, OutputStrip& out, int top, int left,
                             bool adds = false) {
  waitForStores<1>();
  __syncwarp();
  forEachPair(sums, [&](int row, int column, float first, float second) {
    int swizzled = column ^ (row % swizzleRows * 4);
    *reinterpret_cast<float2*>(&out[row][swizzled]) = make_float2(first, second);
  });
  fenceForTma();
  __syncwarp();
  if (threadIdx.x % lanes != 0) return;
  adds ? startAddition(product.c, top, left, out) : startStore(product.c, top, left, out);
}

__device__ void storeDirectly(const Product& product, const float* sums, int top, int left) {
  forEachPair(sums, [&](int row, int column, float first, float second) {
    float* place = product.plainC + size_t(top + row) * product.n + left + column;
    if (top + row < product.m && left + column < product.n) place[0] = first;
    if (top + row < product.m && left + column + 1 < product.n) place[1] = second;
  });
}

// Keeps a warpgroup's sums, and adds the stages' products to them.
template <bool inPair, int tileColumns>
class Multiplier {
 public:
  __device__ Multiplier(SharedMemory<tileColumns>& shared, int groupTop) : shared_(shared), groupTop_(groupTop) {}

  __device__ void startTile() {
#pragma unroll
    for (int i = 0; i < groupRows * tileColumns / warpgroupSize; ++i) sums[i] = 0;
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
    place_.advance(stageCount<tileColumns>);
  }

  __device__ void finishTile() {
    waitForProducts<0>();
    pinRegisters(sums);
    releasePreviousStage();
  }

  float sums[groupRows * tileColumns / warpgroupSize];

 private:
  // In a pair both producers write to a stage, so each warpgroup tells both when it has finished with one.
  __device__ void releasePreviousStage() {
    int block = threadIdx.x % warpgroupSize;
    if (previousStage_ >= 0 && block < (inPair ? pair : 1)) arriveInBlock(shared_.empty[previousStage_], block);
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
  Multiplier<true, tileColumns> multiplier(shared, warp * warpRows / groupRows * groupRows);

  float finished[strips * sumsInStrip];
  int finishedTop = -1, finishedLeft = 0;
  unsigned storedStrips = 0;
  auto store = [&](int strip) {
    if (finishedTop < 0) return;
    const float* sums = &finished[strip * sumsInStrip];
    int left = finishedLeft + strip * floatsInRow;
    if (alignedC) {
      storeWithTma(product, sums, shared.strips[warp][storedStrips++ % 2], finishedTop, left);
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

template <int tileColumns>
__device__ SharedMemory<tileColumns>& prepareSharedMemory(const Product& product, int producers) {
  extern __shared__ __align__(swizzleRows * rowBytes) char memory[];
  auto& shared = *reinterpret_cast<SharedMemory<tileColumns>*>(memory);
  if (threadIdx.x == consumerThreads) {
    asm volatile("prefetch.tensormap [%0]; prefetch.tensormap [%1];" ::"l"(&product.a), "l"(&product.b));
    for (Barrier& barrier : shared.full) initialise(barrier, 1);
    for (Barrier& barrier : shared.empty)
      initialise(barrier, producers * divideRoundingUp(product.blockRows, groupRows));
    fenceForTma();
  }
  if (threadIdx.x == 0) asm volatile("prefetch.tensormap [%0];" ::"l"(&product.c));
  return shared;
}

// TMA reads its maps from memory: __grid_constant__ lets it use the argument where it lies.
template <int tileColumns, bool alignedC>
__global__ void __cluster_dims__(pair, 1, 1) __launch_bounds__(blockSize, 1)
    largeKernel(const __grid_constant__ Product product) {
  SharedMemory<tileColumns>& shared = prepareSharedMemory<tileColumns>(product, pair);
  syncCluster();

  // The producer's warpgroup hands most of its registers to the consumers.
  if (threadIdx.x < consumerThreads) {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
    consume<tileColumns, alignedC>(product, shared);
  } else {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
    RingPlace place;
    auto produceTile = [&](int row, int column) { produce<true>(product, shared, place, row, column, 0, product.k); };
    if (threadIdx.x == consumerThreads) forEachTile<tileColumns>(product, produceTile);
  }
  syncCluster();  // A block must outlive the other's last use of its barriers.
}

// A small product has a block for each tile, or several that share its depth (split-K) and add their sums to c.
template <int tileColumns>
__global__ void __launch_bounds__(consumerThreads + lanes, 1) smallKernel(const __grid_constant__ Product product) {
  SharedMemory<tileColumns>& shared = prepareSharedMemory<tileColumns>(product, 1);
  __syncthreads();
  int parts = gridDim.z, steps = divideRoundingUp(product.k, tileDepth);
  int step = steps * blockIdx.z / parts, end = steps * (blockIdx.z + 1) / parts;
  int top = blockIdx.x * product.blockRows, left = blockIdx.y * tileColumns;
  int warp = __shfl_sync(~0u, threadIdx.x / lanes, 0), groupTop = warp * warpRows / groupRows * groupRows;
  if (groupTop >= product.blockRows) {
    RingPlace place;
    if (threadIdx.x == consumerThreads)
      produce<false>(product, shared, place, top, left, step * tileDepth, end * tileDepth);
    return;
  }

  Multiplier<false, tileColumns> multiplier(shared, groupTop);
  multiplier.startTile();
#pragma unroll 1
  for (; step < end; ++step) multiplier.addStage();
  multiplier.finishTile();

  if (parts > 1) cudaGridDependencySynchronize();  // zeroKernel has finished.
#pragma unroll
  for (int strip = 0; strip < tileColumns / floatsInRow; ++strip) {
    const float* sums = &multiplier.sums[strip * sumsInStrip];
    int row = top + warp * warpRows, column = left + strip * floatsInRow;
    if (product.hasAlignedC()) {
      storeWithTma(product, sums, shared.strips[warp][strip % 2], row, column, parts > 1);
    } else {
      storeDirectly(product, sums, row, column);
    }
  }
  waitForStores<0>();
}

// It lets the next kernel start at once, so that the two overlap (programmatic dependent launch).
__global__ void zeroKernel(float4* c, int quads) {
  cudaTriggerProgrammaticLaunchCompletion();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < quads; i += gridDim.x * blockDim.x) c[i] = {};
}

// The host's part -----------------------------------------------------------------------------------------------------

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
             CU_TENSOR_MAP_SWIZZLE_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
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

// An input whose rows are not aligned is first copied to `scratch`, which then moves on. That also pays for rows that
// are not whole sectors of 32 bytes, if each element has many uses.
static CUtensorMap inputMap(const gpuHalf* matrix, int rows, int columns, int uses, int boxRows, gpuHalf*& scratch) {
  constexpr int manyUses = 2048;
  if (columns % (uses < manyUses ? halvesInPiece : 2 * halvesInPiece) == 0)
    return tensorMap(matrix, rows, columns, columns, boxRows);
  int pitch = divideRoundingUp(columns, halvesInRow) * halvesInRow;
  gpuHalf* copy = scratch;
  scratch += size_t(rows) * pitch;
  repackKernel<<<rows, 256>>>(matrix, copy, columns, pitch);
  return tensorMap(copy, rows, columns, pitch, boxRows);
}

template <auto kernel, int tileColumns>
static void launch(const Product& product, dim3 grid, int threads) {
  constexpr int sharedBytes = sizeof(SharedMemory<tileColumns>);
  static gpuError_t allowed = gpuFuncSetAttribute(kernel, gpuFuncAttributeMaxDynamicSharedMemorySize, sharedBytes);
  GPU_CHECK(allowed);
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = grid.z > 1;
  cudaLaunchConfig_t config{grid, dim3(threads), sharedBytes, nullptr, &overlap, 1};
  GPU_CHECK(cudaLaunchKernelEx(&config, kernel, product));
}

// A plan's cost is the time of the busiest SM, in units of one step of depth for one column of a full tile. The
// overheads were fitted to measurements.
struct Plan {
  float cost = INFINITY;
  void (*launch)(const Product&, dim3, int) = nullptr;
  dim3 grid;
  int threads = 0, blockRows = 0;
  bool inPairs = false;
};
constexpr float costOfLoad = 0.36f;

template <int tileColumns>
static void considerLarge(const Product& product, int multiprocessors, Plan& best) {
  constexpr float costToStart = 1.4e5f;
  int tiles = divideRoundingUp(product.m, pairRows) * divideRoundingUp(product.n, tileColumns);
  int rounds = divideRoundingUp(tiles, multiprocessors / pair);
  float cost =
      costToStart + (tileColumns + costOfLoad * (tileRows + loadedColumns(tileColumns) / 2.f)) * product.k * rounds;
  auto start = product.hasAlignedC() ? launch<largeKernel<tileColumns, true>, tileColumns>
                                     : launch<largeKernel<tileColumns, false>, tileColumns>;
  // These are the fewest pairs that need no more rounds than all would.
  if (cost < best.cost) best = {cost, start, dim3(divideRoundingUp(tiles, rounds) * pair), blockSize, tileRows, true};
}

template <int tileColumns>
static void considerSmall(const Product& product, int multiprocessors, Plan& best) {
  constexpr float costToStart = 2.4e4f, costToZero = 1e5f, costOfAddition = 0.06f;
  constexpr float leastPerDepth = 100;  // Each product waits for the one before it, however narrow they are.
  for (int groups : {1, consumerGroups}) {
    int rows = min(groups * groupRows, divideRoundingUp(product.m, swizzleRows) * swizzleRows);
    dim3 grid(divideRoundingUp(product.m, rows), divideRoundingUp(product.n, tileColumns));
    int tiles = grid.x * grid.y,
        mostParts = product.hasAlignedC() ? min(product.k / (2 * tileDepth), 2 * multiprocessors / tiles) : 1;
    float perDepth = 1.f * tileColumns * groups / consumerGroups + costOfLoad * (rows + loadedColumns(tileColumns));
    for (int parts = 1; parts <= max(mostParts, 1); grid.z = ++parts) {
      float cost = divideRoundingUp(tiles * parts, multiprocessors) *
                   (costToStart + max(perDepth, leastPerDepth) * product.k / parts);
      if (parts > 1) cost += costToZero + costOfAddition * tiles * parts * rows * tileColumns;
      if (cost < best.cost)
        best = {cost, launch<smallKernel<tileColumns>, tileColumns>, grid, consumerThreads + lanes, rows};
    }
  }
}

void matmul(const gpuHalf* a, const gpuHalf* b, float* c, int m, int n, int k, gpuHalf* scratch) {
  int multiprocessors = 0;
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, 0));
  Product product{{}, {}, {}, c, m, n, k, 0};
  Plan plan;
  for (auto consider : {considerLarge<256>, considerLarge<192>, considerLarge<160>, considerSmall<256>,
                        considerSmall<192>, considerSmall<160>, considerSmall<128>, considerSmall<64>}) {
    consider(product, multiprocessors, plan);
  }

  product.blockRows = plan.blockRows;
  product.a = inputMap(a, m, k, n, plan.blockRows, scratch);
  product.b = inputMap(b, k, n, m, plan.inPairs ? tileDepth / pair : tileDepth, scratch);
  product.c = product.hasAlignedC() ? tensorMap(c, m, n, n, warpRows) : product.a;  // Otherwise it is never used.
  if (plan.grid.z > 1) {
    // An SM can run the two kernels together only if they divide its L1 cache and shared memory in the same way.
    static gpuError_t set = cudaFuncSetAttribute(zeroKernel, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
    GPU_CHECK(set);
    zeroKernel<<<min(multiprocessors, divideRoundingUp(m * n / 4, 256)), 256>>>(reinterpret_cast<float4*>(c),
                                                                                m * n / 4);
  }
  plan.launch(product, plan.grid, plan.threads);
}
