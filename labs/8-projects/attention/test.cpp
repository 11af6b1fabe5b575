#include <harness/test.h>

#include <algorithm>
#include <numeric>

#include "lab.h"

// Attention in double. Elements are asked for in order, so it keeps the last head's keys and the last query's weights.
class Reference {
 public:
  Reference(const Array<gpuHalf>& q, const Array<gpuHalf>& k, const Array<gpuHalf>& v, int tokens)
      : q_(q), k_(k), v_(v), keys_(tokens * headSize), weights_(tokens) {}

  Expected operator()(int head, int query, int column) {
    if (head != head_) takeKeys(head);
    if (query != query_) weigh(query);
    double sum = 0, magnitude = 0;
    for (std::size_t key = 0; key < weights_.size(); ++key) {
      double term = weights_[key] * v_(head, key, column);
      sum += term;
      magnitude += std::abs(term);
    }
    // The weights, their total and the result may each be rounded to half. A tiny weight is off by half's least step.
    return {sum, 2 * magnitude * epsilonOf<gpuHalf>() + 0x1p-24 * static_cast<double>(weights_.size())};
  }

 private:
  void takeKeys(int head) {
    for (std::size_t i = 0; i < keys_.size(); ++i) keys_[i] = k_[head * keys_.size() + i];
    head_ = head;
    query_ = -1;
  }

  void weigh(int query) {
    double own[headSize];
    for (int i = 0; i < headSize; ++i) own[i] = q_(head_, query, i) / std::sqrt(headSize);
    for (std::size_t key = 0; key < weights_.size(); ++key) {
      weights_[key] = std::inner_product(own, own + headSize, &keys_[key * headSize], 0.0);
    }
    double largest = std::ranges::max(weights_), total = 0;
    for (double& weight : weights_) total += weight = std::exp(weight - largest);
    for (double& weight : weights_) weight /= total;
    query_ = query;
  }

  const Array<gpuHalf>&q_, &k_, &v_;
  std::vector<double> keys_, weights_;
  int head_ = -1, query_ = -1;
};

static void checkAttention(int heads, int tokens, Distribution queries = between(-2, 2),
                           Distribution keys = between(-2, 2)) {
  Extents extents{std::size_t(heads), std::size_t(tokens), headSize};
  auto q = randomArray<gpuHalf>(extents, queries);
  auto k = randomArray<gpuHalf>(extents, keys);
  auto v = randomArray<gpuHalf>(extents);
  auto out = outputArray<gpuHalf>(extents);
  CALL(attention, q, k, v, out, heads, tokens);
  checkEqual(out, Reference(q, k, v, tokens));
}

TEST_CASE("attends over whole tiles of tokens") {
  checkAttention(1, 16);
  checkAttention(2, 64);
}

TEST_CASE("attends over any number of tokens") {
  checkAttention(3, 17);
  checkAttention(5, 1);
  checkAttention(2, arbitraryInt(2, 63));
}

TEST_CASE("copes with scores in the hundreds") {
  checkAttention(1, 137, between(-12, 12), between(-12, 12));
  checkAttention(1, 33, between(3, 5), between(-5, -3));
}

// Long enough for the scores to dwarf the output; see lab.toml.
TEST_CASE("attends over a long sequence") { checkAttention(1, 449); }

static void measureAttention(int heads, int tokens) {
  double elements = 1.0 * heads * tokens * headSize;
  Work work{.bytes = 4 * elements * sizeof(gpuHalf), .flops = 4 * elements * tokens};
  measure(
      work, [=] { checkAttention(heads, tokens); }, /*samples=*/128);
}

BENCHMARK("32 heads of 4096 tokens") { measureAttention(32, 4096); }
BENCHMARK("8 heads of 512 tokens") { measureAttention(8, 512); }
BENCHMARK("30 heads of 3901 tokens") { measureAttention(30, 3901); }

SIMULATED_BENCHMARK("8 heads of 512 tokens") { measureAttention(8, 512); }
