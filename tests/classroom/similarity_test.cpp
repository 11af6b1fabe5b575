#include "base/source/tokens.h"
#include "class_files.h"
#include "classroom/similarity/jplag.h"
#include "classroom/similarity/near_copy.h"

using namespace gpulab;
using namespace gpulab::classroom;

namespace {

// With no comments, other names, CUDA's prefix, and a token on each line.
std::string disguised(const std::string& source) {
  const std::map<std::string, std::string> names = {{"tile", "s"},
                                                    {"tileSize", "T"},
                                                    {"inRow", "r"},
                                                    {"inColumn", "c"},
                                                    {"outRow", "r2"},
                                                    {"outColumn", "c2"},
                                                    {"rows", "height"},
                                                    {"blockSize", "B"},
                                                    {"bytes", "sz"},
                                                    {"deviceA", "dA"},
                                                    {"gpuMalloc", "cudaMalloc"},
                                                    {"i", "index"}};
  std::string text;
  for (const std::string& token : codeOf(source)) text += (names.contains(token) ? names.at(token) : token) + '\n';
  return text;
}

std::string suspicion(const char* lab, const std::string& source) {
  return CopyDetector(gpulab::course::openLab(lab)).suspicionOf(source).value_or("");
}

}  // namespace

TEST_CASE("a solution is known after renaming and reformatting") {
  CHECK_CONTAINS(suspicion("transpose", disguised(transposeFile("solution.cu"))), "near copy of the lab's solution.cu");
  CHECK_CONTAINS(suspicion("transpose", disguised(transposeFile("tuned.cu"))), "near copy of the lab's tuned.cu");
  CHECK_CONTAINS(suspicion("vector-add", disguised(addFile("solution.cu"))), "can be chance");
  CHECK_CONTAINS(suspicion("vector-add", addFile("solution.cu")), "comments that only that file has");
}

TEST_CASE("an answer of one's own is not flagged") {
  CHECK(suspicion("transpose", transposeFile("starter.cu")) == "");
  CHECK(suspicion("transpose", R"(
    __global__ void transposeKernel(const float* in, float* out, int rows, int columns) {
      __shared__ float tile[tileSize][tileSize + 1];
      int x = blockIdx.x * tileSize + threadIdx.x;
      int y = blockIdx.y * tileSize + threadIdx.y;
      if (x < columns && y < rows) tile[threadIdx.y][threadIdx.x] = in[y * columns + x];
      __syncthreads();
      x = blockIdx.y * tileSize + threadIdx.x;
      y = blockIdx.x * tileSize + threadIdx.y;
      if (x < rows && y < columns) out[y * rows + x] = tile[threadIdx.x][threadIdx.y];
    })") == "");
  CHECK(suspicion("hello", disguised(labFile(gpulab::course::openLab("hello").folder / "solution.cu"))) == "");
  CHECK(CopyDetector(gpulab::course::openLab("vector-add")).isTooShortToTell());
  CHECK(suspicion("vector-add", disguised(addFile("solution.cu", "GPU_CHECK(gpuGetLastError());", ""))) == "");
}

TEST_CASE("JPlag gets plain C++ on the same lines") {
  CHECK(asPlainCpp("__global__ void __launch_bounds__((8)) k();\nk<<<a, b>>>(\"<<<\"); A<B<C<int>>> c; // <<<") ==
        "           void                        k();\nk(  a, b)  (\"<<<\"); A<B<C<int>>> c; // <<<");
  for (const char* unfinished : {"/*", "\"\\", "'", "#include", "k<<<", "__align__"})
    CHECK(asPlainCpp(unfinished).size() == strlen(unfinished));
}
