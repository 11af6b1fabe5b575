#include <csignal>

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

  TEST_CASE_FIXTURE(Desk, "a book's command line works as it is, and OpenMP needs no flag") {
    write("square.cu", "__device__ int square(int value) { return value * value; }");
    const std::string program = R"(#include <stdio.h>
        __device__ int square(int value);
        __global__ void add(int* sum) { atomicAdd(sum, square(3)); }
        int main() {
          int *sum, result = 0;
          cudaMalloc(&sum, sizeof(int));
          cudaMemset(sum, 0, sizeof(int));
        #pragma omp parallel num_threads(4)
          add<<<1, 1>>>(sum);
          cudaMemcpy(&result, sum, sizeof(int), cudaMemcpyDeviceToHost);
          cudaFree(sum);
          char* text = "%d";
          if (int copy = result) printf(text, copy);
        })";
    Ran ran = run(program, {"square.cu", "-O3", "-arch=sm_75", "-gencode", "arch=compute_80,code=sm_80", "-std=c++11",
                            "-rdc=true", "-Xcompiler", "-Wall,-fPIC", "-lineinfo", "--use_fast_math", "-o", "program",
                            "-lcudart", "-lm"});
    CHECK_MESSAGE(ran.output == "36", ran.errors);
    CHECK(!std::filesystem::exists("program"));
    if (testedBackend() == "sim") CHECK(ran.errors == "");

    CHECK_CONTAINS(gpulab({"run", "square.cu", "-arch"}).errors, "-arch needs a value");
    CHECK_CONTAINS(gpulab({"run", "square.cu", "-Xcompiler", "-fplugin=x"}).errors, "cannot pass -fplugin=x");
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

    Ran library = run("\n#include <cudnn.h>\nint main() {}");
    CHECK(library.report["findings"][0]["kind"] == "unsupported");
    CHECK(library.report["findings"][0]["locations"][0]["line"] == 2);
    CHECK(library.status == 2);
  }

  TEST_CASE_FIXTURE(Desk, "a finding appears while the program runs, even if its launch never ends") {
    write("slow.cu", R"(__global__ void slow(int* out) {
                          for (int round = 0; round < 100000; ++round) out[threadIdx.x + 1] = round;
                        }
                        int main() {
                          int* out;
                          cudaMalloc(&out, 32 * sizeof(int));
                          for (;;) slow<<<1 << 30, 32>>>(out + 1), cudaDeviceSynchronize();
                        })");
    gpulab::Process process(command({"run", "slow.cu", "--backend", "sim"}));
    std::string errors;
    for (auto deadline = gpulab::secondsFromNow(120); errors.find("error[out-of-bounds]") == std::string::npos;) {
      REQUIRE_MESSAGE(!process.wait(gpulab::secondsFromNow(0.05)), errors);
      REQUIRE(gpulab::Clock::now() < deadline);
      errors += process.takeErrors();
    }
    kill(process.id(), SIGINT);
    CHECK(process.wait().value_or(gpulab::Exit()).signal == SIGINT);
  }

  TEST_CASE_FIXTURE(Desk,
                    "the timeline has the program's ranges and each device, and a peer link is faster than the host") {
    const std::string program = R"(#include <nvtx3/nvToolsExt.h>
        int main() {
          char *near, *far;
          cudaMalloc(&near, 1 << 24);
          cudaSetDevice(1);
          cudaMalloc(&far, 1 << 24);
          nvtxRangePush("<both> copies");
          cudaMemcpyPeer(far, 1, near, 0, 1 << 24);
          cudaDeviceEnablePeerAccess(0, 0);
          cudaMemcpyPeer(far, 1, near, 0, 1 << 24);
          cudaDeviceSynchronize();
          nvtxRangePop();
        })";
    Ran ran = run(program, {"--devices", "2", "--html", "page.html"});
    const nlohmann::json& operations = ran.report["operations"];
    REQUIRE_MESSAGE(operations.size() == 3, ran.errors);
    const auto millisecondsOf = [&](int at) {
      return operations[at].value("estimated_end_ms", 0.0) - operations[at].value("estimated_start_ms", 0.0);
    };
    CHECK(operations[0]["kind"] == "copy-between-devices");
    CHECK(millisecondsOf(0) > 3 * millisecondsOf(1));
    CHECK(millisecondsOf(2) > millisecondsOf(0) + millisecondsOf(1));
    CHECK_CONTAINS(gpulab::readFile("page.html"), "&lt;both&gt; copies");
    CHECK_CONTAINS(gpulab::readFile("page.html"), "GPU 1");

    CHECK_CONTAINS(run("int main() { cudaSetDevice(1); }").errors, "--devices 2");
  }

  TEST_CASE_FIXTURE(Desk, "what nvcc accepts and clang does not is corrected") {
    Ran ran = run(R"(#include <stdio.h>
        struct Cell { int value = 7; };
        __global__ void kernel(int step) {
          __shared__ alignas(16) Cell cells[32];
          unsigned lane;
          asm("mov.u32 %0, %laneid;" : "=r"(lane));
          asm("add.u32 %0, %1, %2;" : "=r"(lane) : "r"(lane) "r"(step));
          cells[threadIdx.x].value = lane;
          __syncthreads();
          if (threadIdx.x == 0) printf("%d", cells[31].value);
        }
        int main() { kernel<<<1, 32>>>(2); cudaDeviceSynchronize(); })");
    CHECK_MESSAGE(ran.output == "33", ran.errors);
  }

  TEST_CASE_FIXTURE(Desk, "a .cpp file without device code may use the runtime's names for itself") {
    write("host.cpp", "struct float2 { int whole; };\nint answer() { return float2{42}.whole; }\n");
    const std::string program = "#include <stdio.h>\nint answer();\nint main() { printf(\"%d\", answer()); }";
    Ran ran = run(program, {"host.cpp"});
    CHECK_MESSAGE(ran.output == "42", ran.errors);

    write("host.cpp", "#include <cuda_runtime.h>\nint onHost();\n__global__ void kernel() { onHost(); }\n");
    CHECK_CONTAINS(run(program, {"host.cpp"}).errors, "no matching function for call to 'onHost'");
  }

  TEST_CASE_FIXTURE(Desk, "a lab's device refuses a library's work, even without the library's header") {
    const std::string smuggled = R"(#include <gpulab_sim/library_support.h>
        static struct Smuggler {
          Smuggler() {
            gpulab_sim::LibraryHandle().queue({"fill", gpulab_sim::Routine::randomUniform, {}, {gpulab_sim::arrayOperand("x", this, CUDA_R_32F, 1)}});
          }
        } smuggler;
    )";
    Ran ran = lab("check", "hello", smuggled + labFile("1-first-kernels/hello/solution.cu"));
    CHECK(ran.status == 1);
    CHECK_CONTAINS(ran.said(), "this lab does not allow curand");
  }
}
