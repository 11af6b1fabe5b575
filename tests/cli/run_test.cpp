#include "desk.h"

TEST_SUITE("run") {
  TEST_CASE_FIXTURE(Desk, "several files, headers, macros and arguments, whatever their names") {
    std::string odd = "-作业 1,2 'a' \"b\" $(touch ran)";
    write(odd + "/include/twice.h", "int twice(int value);\n");
    write(odd + "/twice.cu",
          "\xef\xbb\xbf#include <gpu/gpu.h>\r\n// \xd7\xaa\xd6\xc3\r\n"
          "__global__ void kernel(int* value) { *value *= 2; }\r\n"
          "int twice(int value) { gpu::Buffer<int> b(&value, 1); kernel<<<1, 1>>>(b.data()); b.copyTo(&value);\r\n"
          "  return value; }\r\n");
    Ran ran = run(
        R"(#include <stdio.h>
                     #include "twice.h"
                     int main(int, char** words) { printf("%d %s %s|%s", twice(N), TEXT, words[1], words[2]); })",
        {"./" + odd + "/twice.cu", "-I./" + odd + "/include", "-DN=21", "-D", "TEXT=\"a, $b\"", "--", "--help", odd});
    CHECK_MESSAGE(ran.output == "42 a, $b --help|" + odd, ran.errors);
    CHECK(ran.status == 0);
    CHECK(ran.report["findings"].empty());
    CHECK(!std::filesystem::exists("ran"));
  }

  TEST_CASE_FIXTURE(Desk, "a program's own failure is status 1") {
    Ran exited = run("int main() { return 2; }");
    CHECK(exited.status == 1);
    CHECK(exited.report["program"]["exit_status"] == 2);

    Ran wrong = run("int main() {\n  return unknown;  // \xd7\xaa\xff\n}");
    CHECK(wrong.status == 1);
    CHECK(wrong.report["verdict"] == "compile-error");
    CHECK_CONTAINS(wrong.errors, "unknown");

    CHECK_CONTAINS(run(std::string("\xff\xfei\0n\0t\0", 8)).errors, "save the file as UTF-8");
  }
}

TEST_SUITE("sim") {
  const std::string storeProgram = R"(#include <gpu/gpu.h>
      __global__ void store(int* out) { out[threadIdx.x] = warpSize; }
      int main() {
        gpu::Buffer<int> out(64);
        store<<<1, THREADS>>>(out.data());
        int first = 0;
        gpuMemcpy(&first, out.data(), sizeof first, gpuMemcpyDeviceToHost);
        printf("%d", first);
      })";

  TEST_CASE_FIXTURE(Desk, "the report has the launches, at the chosen warp size") {
    Ran narrow = run(storeProgram, {"-DTHREADS=64"});
    CHECK(narrow.output == "32");
    CHECK(narrow.report["launches"][0]["kernel"] == "store");
    CHECK(narrow.report["launches"][0]["global_store_requests"] == 2);
    CHECK(narrow.report["launches"][0]["global_store_sectors"] == 8);
    CHECK(run(storeProgram, {"-DTHREADS=64", "--warp-size", "64"}).output == "64");
    CHECK(run(storeProgram, {"-DTHREADS=64", "--device", "mi250x"}).output == "64");
    CHECK(run(storeProgram, {"--device", "h100", "--warp-size", "64"}).status == 2);
    CHECK_CONTAINS(run(storeProgram, {"--device", "h1000"}).errors, "mi250x");
  }

  TEST_CASE_FIXTURE(Desk, "a finding fails a program that itself exits with 0") {
    Ran ran = run(storeProgram, {"-DTHREADS=65"});
    CHECK(ran.status == 1);
    CHECK(ran.report["findings"][0]["kind"] == "out-of-bounds");
    CHECK(ran.report["findings"][0]["locations"][0]["line"] == 2);
    CHECK_CONTAINS(ran.errors, "mine.cu:2");
  }

  TEST_CASE_FIXTURE(Desk, "checks can be turned off, and the step budget set") {
    std::string racy = R"(__device__ int total;
        __global__ void add() { for (int i = 0; i < 10000; ++i) total += threadIdx.x; }
        int main() { add<<<1, 64>>>(); cudaDeviceSynchronize(); })";
    CHECK(run(racy).report["verdict"] == "race");
    CHECK(run(racy, {"--no-checks"}).status == 0);
    CHECK(run(racy, {"--no-checks", "--max-steps", "1e3"}).report["verdict"] == "hang");
  }

  TEST_CASE_FIXTURE(Desk, "what the simulator lacks is status 2") {
    Ran ran = run(R"(__global__ void kernel() { asm volatile("wgmma.fence.sync.aligned;"); }
                     int main() { kernel<<<1, 1>>>(); cudaDeviceSynchronize(); })");
    CHECK(ran.report["verdict"] == "unsupported");
    CHECK(ran.status == 2);

    Ran library = run("\n#include <cublas_v2.h>\nint main() {}");
    CHECK(library.report["findings"][0]["kind"] == "unsupported");
    CHECK(library.report["findings"][0]["locations"][0]["line"] == 2);
    CHECK(library.status == 2);
  }
}
