// expect: out-of-bounds
#include <thrust/device_vector.h>
#include <thrust/transform.h>

int main() {
  thrust::device_vector<int> in(100), out(90);
  thrust::transform(in.begin(), in.end(), out.begin(), thrust::negate<int>());  // <-- here
}
