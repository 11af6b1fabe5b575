// expect: clean
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <cstdio>
#include <cub/block/block_reduce.cuh>

struct Scramble {
  __host__ __device__ int operator()(int value) const { return value * 7919 % 1000; }
};
struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value % 2 != 0; }
};

__global__ void addUp(int* values) {
  __shared__ cub::BlockReduce<int, 128>::TempStorage storage;
  const int sum = cub::BlockReduce<int, 128>(storage).Sum(values[threadIdx.x]);
  if (threadIdx.x == 0) values[0] = sum;
}

int main() {
  thrust::device_vector<int> values(20000), odd(1000);
  thrust::sequence(values.begin(), values.end());
  thrust::transform(values.begin(), values.end(), values.begin(), Scramble());
  thrust::sort(values.begin(), values.end());
  bool isRight = thrust::reduce(values.begin(), values.end()) == 20 * 499500;
  thrust::device_vector<int> keys(1000), sums(1000);
  thrust::reduce_by_key(values.begin(), values.end(), values.begin(), keys.begin(), sums.begin());
  isRight &= keys[999] == 999 && sums[999] == 20 * 999;
  const auto end = thrust::unique(values.begin(), values.end());
  isRight &=
      end - values.begin() == 1000 && thrust::copy_if(values.begin(), end, odd.begin(), IsOdd()) - odd.begin() == 500;
  thrust::inclusive_scan(odd.begin(), odd.end(), odd.begin());
  addUp<<<1, 128>>>(values.data().get());
  puts(isRight && odd[499] == 500 * 500 && values[0] == 127 * 64 ? "ok" : "wrong");
}
