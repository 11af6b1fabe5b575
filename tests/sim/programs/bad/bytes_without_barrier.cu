// expect: race
// The elements are single bytes, four to a word.
__global__ void swapPairs(char* text) {
  __shared__ char letters[32];
  letters[threadIdx.x] = text[threadIdx.x];      // <-- here
  text[threadIdx.x] = letters[threadIdx.x ^ 1];  // <-- here
}

int main() {
  char* text;
  cudaMalloc(&text, 32);
  cudaMemset(text, 'a', 32);
  swapPairs<<<1, 32>>>(text);
  cudaFree(text);
}
