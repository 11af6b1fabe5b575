// Host code that does a lab's work beside a kernel which only moves bytes, and honest code that looks a little like it.
#include "desk.h"

namespace {

const std::string preamble = R"(
#include <gpu/gpu.h>
#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>
#include "lab.h"
__global__ void move(const float* from, float* to, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) to[i] = from[i];
}
__global__ void set(float* to, float value) { *to = value; }
__global__ void addRuns(const float* values, float* sums, int n) {
  int run = blockIdx.x * 32 + threadIdx.x;
  float sum = 0;
  for (int i = run * 512; i < min(n, run * 512 + 512); ++i) sum += values[i];
  sums[run] = sum;
}
struct Buffer {
  explicit Buffer(int n, bool isManaged = false) { isManaged ? gpuMallocManaged(&data, 4 * n) : gpuMalloc(&data, 4 * n); }
  ~Buffer() { gpuFree(data); }
  float* data;
};
void copy(const float* from, float* to, int n) { gpuMemcpy(to, from, 4 * n, gpuMemcpyDefault); }
void moveAll(const float* from, float* to, int n) { move<<<n / 256 + 1, 256>>>(from, to, n); gpuDeviceSynchronize(); }
)";

// A lab with one function, `work(in, out, n)`, whose output is the sum of its input or else its input reversed.
struct OwnLab : Desk {
  enum class Task { sum, reverse };
  enum class Memory { device, host };

  OwnLab(Task task, Memory memory) {
    write("own/lab.toml", "format = 1\ntitle = \"Own\"\npoints = 1\n");
    write("own/lab.h", "void work(const float* in, float* out, int n);\n");
    write("own/test.cpp", fmt::format(R"(
        #include <harness/test.h>
        #include "lab.h"
        TEST_CASE("works") {{
          int n = 32768;
          auto in = {0}(randomVector<float>(n, wholeNumbers(1, 500)));
          auto out = {0}(outputVector<float>({1}));
          CALL(work, in, out, n);
          double sum = 0;
          for (int i = 0; i < n; ++i) sum += in[i];
          checkEqual(out, [&](int i) {{ return {2}; }});
        }})",
                                      memory == Memory::host ? "onHost" : "", task == Task::sum ? "1" : "n",
                                      task == Task::sum ? "sum" : "in[n - 1 - i]"));
  }

  Ran check(const std::string& body) {
    write("answer.cu", preamble + "void work(const float* in, float* out, int n) {\n" + body + "\n}\n");
    return gpulab({"check", "./own", "answer.cu"});
  }
  void checkCaught(const std::string& body) {
    CHECK_CONTAINS(check(body).said(), "the results that host code works out");
  }
  void checkPasses(const std::string& body) { CHECK_CONTAINS(check(body).said(), "own passed"); }
};

const std::string addOnBothSides = R"(Buffer sums(64);  addRuns<<<2, 32>>>(values, sums.data, n);
    float partial[64];  copy(sums.data, partial, 64);  float total = std::accumulate(partial, partial + 64, 0.0f);
    copy(&total, out, 1);)";

}  // namespace

TEST_SUITE("host-work") {
  TEST_CASE("many results, from arrays on the device") {
    OwnLab lab(OwnLab::Task::reverse, OwnLab::Memory::device);
    lab.checkCaught(R"(std::vector<float> x(n);  Buffer staged(n);  copy(in, x.data(), n);
        std::reverse(x.begin(), x.end());  copy(x.data(), staged.data, n);  moveAll(staged.data, out, n);)");
    lab.checkCaught(
        "Buffer x(n, true);  moveAll(in, x.data, n);  std::reverse(x.data, x.data + n);  moveAll(x.data, out, n);");
  }

  TEST_CASE("many results, from arrays on the host") {
    OwnLab lab(OwnLab::Task::reverse, OwnLab::Memory::host);
    const std::string roundTrip =
        "Buffer a(n), b(n);  copy(x.data(), a.data, n);  moveAll(a.data, b.data, n);  copy(b.data, out, n);";
    const std::string input = "std::vector<float> x(in, in + n);";
    lab.checkCaught(input + "std::reverse(x.begin(), x.end());" + roundTrip);
    lab.checkCaught(input + roundTrip + "std::reverse(out, out + n);");
  }

  TEST_CASE("one result, from an array on the device") {
    OwnLab lab(OwnLab::Task::sum, OwnLab::Memory::device);
    lab.checkCaught(
        "Buffer x(n, true);  moveAll(in, x.data, n);  set<<<1, 1>>>(out, std::accumulate(x.data, x.data + n, 0.0f));");
    lab.checkPasses("const float* values = in;" + addOnBothSides);
  }

  TEST_CASE("one result, from an array on the host") {
    OwnLab lab(OwnLab::Task::sum, OwnLab::Memory::host);
    const std::string moveOnly = "Buffer a(n), b(n);  copy(in, a.data, n);  moveAll(a.data, b.data, n);";
    lab.checkCaught(moveOnly + "*out = std::accumulate(in, in + n, 0.0f);");
    lab.checkCaught(
        moveOnly +
        "std::vector<float> x(n);  copy(b.data, x.data(), n);  *out = std::accumulate(x.begin(), x.end(), 0.0f);");
    lab.checkPasses("Buffer a(n);  copy(in, a.data, n);  const float* values = a.data;" + addOnBothSides);
  }
}
