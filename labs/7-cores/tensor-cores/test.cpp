#include <harness/test.h>

#include "lab.h"

static void checkMatmul(int m, int n, int k) {
  auto padded = [](std::size_t size) { return (size + 63) / 64 * 64; };
  auto a = randomMatrix<gpuHalf>(m, k);
  auto b = randomMatrix<gpuHalf>(k, n);
  auto c = outputMatrix<float>(m, n);
  auto scratch = scratchVector<gpuHalf>((padded(m) + padded(n)) * padded(k));
  CALL(matmul, a, b, c, m, n, k, scratch);
  checkEqual(c, [&](int row, int column) {
    double sum = 0;
    for (int i = 0; i < k; ++i) sum += a(row, i) * b(i, column);
    // Tensor cores round toward zero, so their errors do not cancel: each grows with the partial sum, as the root of k.
    return afterSummingRandomTerms<float>(sum, k, std::sqrt(k));
  });
}

TEST_CASE("multiplies matrices of whole tiles") {
  checkMatmul(16, 16, 16);
  checkMatmul(32, 64, 48);
}

TEST_CASE("multiplies matrices of any shape") {
  checkMatmul(17, 15, 33);
  checkMatmul(1, 1, 1);
  checkMatmul(65, 31, 63);
  checkMatmul(3, 264, 8);
  checkMatmul(9, 8, 331);
  checkMatmul(arbitraryInt(1, 60), arbitraryInt(1, 60), arbitraryInt(1, 60));
}

// The only call that is large enough for the limits in lab.toml, which are worked out for this size.
TEST_CASE("does most of the work on tensor cores") { checkMatmul(131, 150, 139); }

static void measureMatmul(int m, int n, int k) {
  double bytes = (1.0 * m * k + 1.0 * k * n) * sizeof(gpuHalf) + 1.0 * m * n * sizeof(float);
  measure(
      {.bytes = bytes, .flops = 2.0 * m * n * k}, [=] { checkMatmul(m, n, k); }, /*samples=*/512);
}

BENCHMARK("4096 x 4096 x 4096") { measureMatmul(4096, 4096, 4096); }
BENCHMARK("512 x 512 x 512") { measureMatmul(512, 512, 512); }
BENCHMARK("4000 x 4100 x 3900") { measureMatmul(4000, 4100, 3900); }

SIMULATED_BENCHMARK("2048 x 2048 x 512") { measureMatmul(2048, 2048, 512); }
