// expect: host-pointer-on-device
// The struct is copied to the device, and the array that it points to is not.
struct Vector {
  float* values;
};

__global__ void first(const Vector* vector, float* out) {
  *out = vector->values[0];  // <-- here
}

int main() {
  float values[4] = {1, 2, 3, 4}, *out;
  Vector vector{values}, *onDevice;
  cudaMalloc(&onDevice, sizeof vector);
  cudaMalloc(&out, sizeof(float));
  cudaMemcpy(onDevice, &vector, sizeof vector, cudaMemcpyHostToDevice);
  first<<<1, 1>>>(onDevice, out);
  cudaDeviceSynchronize();
}
