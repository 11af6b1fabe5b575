#include "desk.h"

namespace {

std::string vectorAddWith(const std::string& replace, const std::string& with) {
  return "#include <unistd.h>\n" + labFile("1-first-kernels/vector-add/solution.cu", replace, with);
}

std::string vectorAddStartingWith(const std::string& statement) {
  return vectorAddWith("if (n == 0) return;", statement + " if (n == 0) return;");
}

void checkFails(const Ran& ran, const std::string& verdict, const std::string& message) {
  CHECK_CONTAINS(ran.said(), message);
  CHECK(ran.status == 1);
  CHECK(ran.report.value("verdict", "") == verdict);
}

}  // namespace

TEST_SUITE("check") {
  TEST_CASE_FIXTURE(Desk, "a workspace is checked lab by lab, or the lab of the current folder") {
    gpulab({"start", "."});
    write("hello/hello.cu", labFile("1-first-kernels/hello/solution.cu"));
    Ran all = gpulab({"check", "--backend", testedBackend()});
    CHECK_CONTAINS(all.output, "hello passed");
    CHECK_CONTAINS(all.output, "device-query failed");
    CHECK(all.status == 1);
    std::filesystem::current_path("hello");
    CHECK(gpulab({"check", "--backend", testedBackend()}).status == 0);
  }

  TEST_CASE_FIXTURE(Desk, "a wrong answer shows the call, the pattern and the first elements, the same for one seed") {
    std::string source = vectorAddWith("sum, deviceSum, bytes,", "sum, deviceSum, bytes / 1024 * 1024,");
    Ran ran = lab("check", "vector-add", source, {"--seed", "7"});
    checkFails(ran, "wrong-output", "in `sum`, the last 24 elements were never written");
    CHECK_CONTAINS(ran.output, "vectorAdd(a, b, sum, n = 1048)");
    CHECK_CONTAINS(ran.output, "sum[1024]: expected ");
    CHECK(ran.report["cases"][0]["passed"] == true);
    CHECK(lab("check", "vector-add", source, {"--seed", "7"}).output == ran.output);
  }

  TEST_CASE_FIXTURE(Desk, "NaN fails") {
    checkFails(lab("check", "vector-add", vectorAddWith("= a[i] + b[i]", "= sqrtf(-2 + a[i] * b[i])")), "wrong-output",
               "all 1024 elements are NaN");
  }

  TEST_CASE_FIXTURE(Desk, "a crash is a failed case, with what was printed, whatever its bytes") {
    Ran ran = lab("check", "vector-add", vectorAddStartingWith(R"(puts("\xd7\xaa\xff \x1b[2J last words"); abort();)"));
    checkFails(ran, "crash", "crashed: Aborted");
    CHECK_CONTAINS(ran.output, "last words");
    CHECK(ran.output.find('\x1b') == std::string::npos);
  }

  TEST_CASE_FIXTURE(Desk, "saying so is not passing") {
    checkFails(lab("check", "vector-add", vectorAddStartingWith(R"(puts("vector-add passed"); exit(0);)")), "crash",
               "exited with status 0, before the function returned");
  }

  TEST_CASE_FIXTURE(Desk, "a loop on the host that never ends is stopped once") {
    Ran ran = lab("check", "vector-add", vectorAddStartingWith("while (n > 0) puts(\"again\");"), {"--timeout", "1"});
    checkFails(ran, "hang", "still running after 1 s");
    CHECK(ran.report["cases"][1]["verdict"] == "not-run");
  }

  TEST_CASE_FIXTURE(Desk, "another signature is explained") {
    checkFails(lab("check", "hello", "void hello(int) {}"), "compile-error", "exactly as lab.h declares");
  }

  TEST_CASE_FIXTURE(Desk, "a vendor's library is refused") {
    write("toolkit/include/cub/cub.cuh", "");
    checkFails(lab("check", "hello",
                   "#include \"toolkit/include/cub/cub.cuh\"\n" + labFile("1-first-kernels/hello/solution.cu")),
               "compile-error", "cub is not allowed");
  }
}

TEST_SUITE("sim") {
  TEST_CASE_FIXTURE(Desk, "a right answer beyond a limit fails, at the line to blame") {
    Ran ran = lab("check", "transpose", R"(#include "lab.h"
        __global__ void kernel(const float* in, float* out, int rows, int columns) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < rows * columns) out[i] = in[i % rows * columns + i / rows];
        }
        void transpose(const float* in, float* out, int rows, int columns) {
          kernel<<<rows * columns / 256 + 1, 256>>>(in, out, rows, columns);
        })");
    checkFails(ran, "limit", "must read neighbouring addresses");
    CHECK(ran.report["findings"][0]["locations"][0]["line"] == 4);
  }

  TEST_CASE_FIXTURE(Desk, "the results of the build that is counted are checked too") {
    // Only the optimised build fuses the multiply and the subtract.
    // That build then just copies, which keeps every limit.
    Ran ran = lab("check", "transpose", R"(#include "lab.h"
        __global__ void kernel(const float* in, float* out, int rows, int columns, float x, float square) {
          float product = x * x;
          bool isOptimised = product - square != 0;
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          if (i < rows * columns) out[i] = in[isOptimised ? i : i % rows * columns + i / rows];
        }
        void transpose(const float* in, float* out, int rows, int columns) {
          kernel<<<rows * columns / 256 + 1, 256>>>(in, out, rows, columns, 1.1f, 1.1f * 1.1f);
        })");
    checkFails(ran, "wrong-output", "only when the kernels are optimised");
  }

  TEST_CASE_FIXTURE(Desk, "a main that is left in the file never runs") {
    CHECK(lab("check", "vector-add", labFile("1-first-kernels/vector-add/solution.cu") + "int main() { abort(); }\n")
              .status == 0);
  }

  TEST_CASE_FIXTURE(Desk, "other honest solutions pass") {
    CHECK(
        lab("check", "transpose", labFile("4-memory/transpose/solution.cu", "tileSize = 32", "tileSize = 8")).status ==
        0);
    Ran ran = lab("check", "reduction", R"(#include <gpu/gpu.h>
        #include <vector>
        __global__ void kernel(const float* values, float* partials, int n) {
          float total = 0;
          for (int i = blockIdx.x * 96 + threadIdx.x; i < n; i += gridDim.x * 96) total += values[i];
          for (int lane = 16; lane > 0; lane /= 2) total += gpuShflDown(total, lane);
          if (threadIdx.x % 32 == 0) partials[blockIdx.x * 3 + threadIdx.x / 32] = total;
        }
        __global__ void finish(const float* partials, float* sum, int blocks) {
          float total = 0;
          for (int i = 0; i < 3 * blocks; ++i) total += partials[i];
          *sum = total;
        }
        void reduceSum(const float* values, float* sum, int n) {
          int blocks = n / 16384 + 1;
          gpu::Buffer<float> partials(3 * blocks);
          kernel<<<blocks, 96>>>(values, partials.data(), n);
          finish<<<1, 1>>>(partials.data(), sum, blocks);
        })");
    CHECK_MESSAGE(ran.status == 0, ran.said());
  }

  TEST_CASE_FIXTURE(Desk, "a kernel that never ends is stopped, and its loop named") {
    Ran ran = lab("check", "vector-add", vectorAddWith("if (i < n) sum", "for (; i < n; i += 0) sum"),
                  {"--max-steps", "1e6"});
    checkFails(ran, "hang", "mine.cu:11");
  }

  TEST_CASE_FIXTURE(Desk, "a leak is a warning, and passes") {
    Ran ran = lab("check", "vector-add", vectorAddWith("GPU_CHECK(gpuFree(deviceA));", ""));
    CHECK(ran.status == 0);
    CHECK(ran.report["findings"][0]["kind"] == "leak");
  }

  TEST_CASE_FIXTURE(Desk, "a file that fails at both warp sizes is not blamed on them") {
    Ran ran = lab("check", "hello", labFile("1-first-kernels/hello/starter.cu"), {"--warp-size", "64"});
    CHECK(ran.status == 1);
    CHECK(ran.report["notes"].empty());
  }

  TEST_CASE_FIXTURE(Desk, "--sanitize needs a GPU") {
    const Ran ran = lab("check", "reduction", "", {"--sanitize"});
    CHECK(ran.status == 2);
    CHECK_CONTAINS(ran.errors, " GPU");
  }
}

TEST_SUITE("gpu") {
  TEST_CASE_FIXTURE(Desk, "bench reports both times and their ratio, against a stated baseline") {
    Ran ran = lab("bench", "vector-add", vectorAddWith("", ""));
    REQUIRE_MESSAGE(ran.status == 0, ran.said());
    const auto& benchmark = ran.report["benchmarks"][0];
    CHECK(benchmark["baseline"]["name"] == "the lab's solution");
    CHECK(benchmark["speed_ratio"] ==
          doctest::Approx(double(benchmark["baseline"]["median_ms"]) / double(benchmark["measured"]["median_ms"])));
    CHECK_CONTAINS(ran.output, "GB/s");
    CHECK(ran.report["format"] == 2);
    CHECK(benchmark["timed"] == "whole-call");  // Its arrays are in host memory.
  }

  TEST_CASE_FIXTURE(Desk, "bench hides the launch, but not a wait, an allocation, host work or another stream") {
    auto timed = [&](const std::string& statement) {
      const std::string launch = "advanceKernel<<<";
      Ran ran = lab("bench", "divergence",
                    "#include <unistd.h>\n" + labFile("3-warps/divergence/solution.cu", launch, statement + launch));
      REQUIRE_MESSAGE(ran.status == 0, ran.said());
      return ran.report["benchmarks"][0]["timed"].get<std::string>();
    };
    CHECK(timed("") == "device");
    CHECK(timed("(void)gpuDeviceSynchronize();") == "whole-call");
    CHECK(timed("gpu::Buffer<float> spare(n);") == "whole-call");
    CHECK(timed("usleep(300);") == "whole-call");
    CHECK(timed("static gpuStream_t s; if (!s) (void)gpuStreamCreateWithFlags(&s, gpuStreamNonBlocking);") ==
          "whole-call");
  }

  TEST_CASE_FIXTURE(Desk, "bench checks what it timed") {
    checkFails(lab("bench", "vector-add", vectorAddStartingWith("if (n > 1 << 22) return;")), "wrong-output",
               "4096 of 4096 sampled elements are wrong");
  }
}

TEST_SUITE("nvidia") {
  TEST_CASE_FIXTURE(Desk, "--sanitize finds a read that the answer does not show") {
    std::string source = labFile("4-memory/transpose/solution.cu", "if (inRow < rows && inColumn < columns)",
                                 "if (inRow <= rows && inColumn < columns)");
    // The GPU hides the bug. If the simulator is installed, it runs next and finds it.
    Ran plain = lab("check", "transpose", source);
    CHECK(plain.report["cases"][1]["passed"] == true);
    if (plain.status == 0) {
      CHECK_CONTAINS(plain.output, "left unchecked");
    } else {
      checkFails(plain, "out-of-bounds", "in the simulator");
    }
    checkFails(lab("check", "transpose", source, {"--sanitize"}), "sanitizer", "mine.cu:13");
  }

  TEST_CASE_FIXTURE(Desk, "a kernel's fault is a failed case, with its cause") {
    checkFails(
        lab("check", "transpose", labFile("4-memory/transpose/solution.cu", "(in, out, rows,", "(in, nullptr, rows,")),
        "gpu-error", "cudaErrorIllegalAddress");
  }
}
