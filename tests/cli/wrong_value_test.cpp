#include <doctest/doctest.h>

#include "desk.h"

namespace {

Ran checkVectorAdd(const std::string& sum, const std::vector<std::string>& options = {}) {
  return Desk().lab("check", "vector-add", labFile("1-first-kernels/vector-add/solution.cu", "a[i] + b[i]", sum),
                    options);
}

}  // namespace

TEST_SUITE_BEGIN("wrong-value");

TEST_CASE("a wrong element is traced to its thread and its loads, in the smallest failing call") {
  const Ran ran = checkVectorAdd("a[i] + b[0]");
  CHECK_CONTAINS(ran.output, "trace: thread 1 of block 0 wrote sum[1], in vectorAddKernel");
  CHECK_CONTAINS(ran.output, "it is computed from a[1] = ");
  CHECK_CONTAINS(ran.output, "it is computed from b[0] = ");
  CHECK_CONTAINS(ran.output, "the call is vectorAdd(a, b, sum, n = 1024)");
  CHECK(ran.report["explanation"]["locations"][0]["line"] == 10);
}

TEST_CASE("a NaN is traced to the operation that made it, and to the infinity before that") {
  const Ran ran = checkVectorAdd("a[i] + 0 * expf(100 + 0 * b[i])");
  CHECK_CONTAINS(ran.output, "makes the first NaN here: ");
  CHECK_CONTAINS(ran.output, "makes an infinity here: expf(100) = inf");
}

TEST_CASE("an element that no thread wrote is called that") {
  const Ran ran = Desk().lab("check", "transpose", R"(
    #include "lab.h"
    __global__ void first(const float* in, float* out) { out[0] = in[0]; }
    void transpose(const float* in, float* out, int rows, int columns) {
      if (rows * columns > 0) first<<<1, 1>>>(in, out);
    })");
  CHECK_CONTAINS(ran.output, "trace: no thread wrote out[");
  CHECK_CONTAINS(ran.output, "first ran with 1 block of 1 thread");
}

TEST_CASE("a copy that ends before the element is named") {
  const Ran ran = Desk().lab(
      "check", "vector-add",
      labFile("1-first-kernels/vector-add/solution.cu", "deviceSum, bytes, gpuMemcpy", "deviceSum, n, gpuMemcpy"));
  CHECK_CONTAINS(ran.output, "this sets only 1024 bytes of the array's 4096 bytes");
}

TEST_CASE("--case runs one case, and shows all that it prints") {
  const Ran ran = checkVectorAdd(R"((printf("element %d\n", i), a[i] + b[i]))", {"--case", "whole blocks"});
  CHECK(ran.status == 0);
  CHECK(ran.report["cases"].size() == 1);
  CHECK_CONTAINS(ran.output, "element 1023\n");
  CHECK_CONTAINS(ran.output, "this part of the test passed");

  const Ran unknown = checkVectorAdd("a[i] + b[i]", {"--case", "9"});
  CHECK(unknown.status == 2);
  CHECK_CONTAINS(unknown.errors, "2  adds vectors of any length");
}

TEST_CASE("--small shows arrays of round numbers") {
  const Ran ran = checkVectorAdd("a[i] + b[i]", {"--case", "2", "--small"});
  CHECK(ran.status == 0);
  CHECK_CONTAINS(ran.output, "n = 31)\n  a =\n");
  CHECK_CONTAINS(ran.output, "0.25");
  CHECK(ran.output.find("n = 1048") == std::string::npos);
}

TEST_CASE("a part of the test does not pass the lab") {
  const Desk desk;
  desk.gpulab({"start", ".", "--lab", "vector-add"});
  const auto lab = [&] { return nlohmann::json::parse(desk.gpulab({"list", "--json"}).output)[0]; };
  Desk::write(lab()["file"].get<std::string>(), labFile("1-first-kernels/vector-add/solution.cu"));
  CHECK(desk.gpulab({"check", "vector-add", "--case", "1"}).status == 0);
  CHECK(lab()["progress"] == "started");
}

TEST_SUITE_END();
