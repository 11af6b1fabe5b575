// expect: invalid-call
// The pointer is passed, with whatever it holds, in place of its address.
int main() {
  auto* data = reinterpret_cast<float*>(64);
  cudaMalloc((void**)data, 4000);  // <-- here
}
