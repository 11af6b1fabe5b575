// Particles, finance, random numbers and clustering.
#include "../stopwatch.h"

struct Particle {
  float position[3], velocity[3], mass, charge;
};

__global__ void moveStructs(Particle* particles, float dt) {
  for (int axis = 0; axis < 3; ++axis)
    particles[threadNumber()].position[axis] += dt * particles[threadNumber()].velocity[axis];
}

__global__ void moveArrays(float* positions, const float* velocities, float dt) {
  for (int axis = 0; axis < 3; ++axis) {
    int i = axis * threadCount() + threadNumber();
    positions[i] += dt * velocities[i];
  }
}

template <bool fast>
__device__ void attract(float4 self, float4 other, float3& force) {
  float x = other.x - self.x, y = other.y - self.y, z = other.z - self.z, squared = x * x + y * y + z * z + 1e-3F;
  float inverse = fast ? rsqrtf(squared) : 1 / sqrtf(squared), strength = other.w * inverse * inverse * inverse;
  force = {force.x + x * strength, force.y + y * strength, force.z + z * strength};
}

template <bool fast>
__global__ void gravity(const float4* bodies, float3* forces, int sources) {
  float4 self = bodies[threadNumber()];
  float3 force{};
  for (int other = 0; other < sources; ++other) attract<fast>(self, bodies[other], force);
  forces[threadNumber()] = force;
}

__global__ void gravityInTiles(const float4* bodies, float3* forces, int sources) {
  __shared__ float4 tile[128];
  float4 self = bodies[threadNumber()];
  float3 force{};
  for (int start = 0; start < sources; start += 128) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (const float4& other : tile) attract<true>(self, other, force);
    __syncthreads();
  }
  forces[threadNumber()] = force;
}

template <class Real>
__global__ void priceOptions(const float* in, float* out) {
  int i = threadNumber();
  Real price = 10 + 20 * in[i], strike = 10 + 20 * in[i + threadCount()], years = 1 + in[i + 2 * threadCount()];
  Real rate = 0.02, deviation = Real(0.3) * sqrt(years);
  Real above = (log(price / strike) + rate * years) / deviation + deviation / 2;
  auto normal = [](Real d) { return erfc(-d * Real(0.70710678)) / 2; };
  out[i] = price * normal(above) - strike * exp(-rate * years) * normal(above - deviation);
}

template <class State, bool countsInMemory>
__global__ void throwDarts(unsigned* hits, int darts) {
  State state = mix(threadNumber());
  auto next = [&] {
    state = state * State(6364136223846793005ULL) + 1;
    return static_cast<unsigned>(state >> (8 * sizeof state - 24)) / 16777216.0F;
  };
  unsigned inside = 0;
  for (int dart = 0; dart < darts; ++dart) {
    float x = next(), y = next();
    if (x * x + y * y >= 1) continue;
    countsInMemory ? atomicAdd(&hits[threadNumber()], 1) : ++inside;
  }
  hits[threadNumber()] += inside;
}

constexpr int features = 16, clusters = 16;

template <bool transposed, bool staged>
__global__ void assign(const float* points, const float* centres, int* nearest) {
  __shared__ float stagedCentres[clusters * features];
  if (staged) {
    stagedCentres[threadIdx.x] = centres[threadIdx.x];
    __syncthreads();
  }
  float best = 1e30F;
  int choice = 0;
  for (int cluster = 0; cluster < clusters; ++cluster) {
    float distance = 0;
    for (int k = 0; k < features; ++k) {
      float own = points[transposed ? k * threadCount() + threadNumber() : threadNumber() * features + k];
      float difference = own - (staged ? stagedCentres : centres)[cluster * features + k];
      distance += difference * difference;
    }
    if (distance < best) {
      best = distance;
      choice = cluster;
    }
  }
  nearest[threadNumber()] = choice;
}

__global__ void collatz(int* lengths, bool sameInWarp) {
  unsigned long long value = 1 + (sameInWarp ? threadNumber() / 32 * 32 + 27 : threadNumber());
  int length = 0;
  for (; value != 1; ++length) value = value % 2 == 0 ? value / 2 : 3 * value + 1;
  lengths[threadNumber()] = length;
}

__global__ void primes(int* isPrime, int first) {
  int number = first + 2 * threadNumber(), divisor = 3;
  while (divisor * divisor <= number && number % divisor != 0) divisor += 2;
  isPrime[threadNumber()] = divisor * divisor > number;
}

template <bool recurrence>
__global__ void fourier(const float* signal, float2* spectrum, int length) {
  float angle = 6.2831853F * threadNumber() / threadCount();
  float2 sum{}, turn{cosf(angle), sinf(angle)}, phase{1, 0};
  for (int k = 0; k < length; ++k) {
    if (!recurrence) phase = {cosf(angle * k), sinf(angle * k)};
    sum = {sum.x + signal[k] * phase.x, sum.y - signal[k] * phase.y};
    phase = {phase.x * turn.x - phase.y * turn.y, phase.x * turn.y + phase.y * turn.x};
  }
  spectrum[threadNumber()] = sum;
}

int main() {
  constexpr int n = 1 << 21;
  DeviceArray<float> in(3 * n, randomFraction), out(8 * n);
  timeIt("particles", "structs", [&] { moveStructs<<<n / 256, 256>>>(out.as<Particle>(), 0.1F); });
  timeIt("particles", "arrays", [&] { moveArrays<<<n / 256, 256>>>(out, in, 0.1F); });

  auto bodies = [&](const char* way, auto kernel, int block) {
    timeIt("gravity", way, [&] { kernel<<<32768 / block, block>>>(in.as<float4>(), out.as<float3>(), 1024); });
  };
  bodies("exact", gravity<false>, 128);
  bodies("rsqrt", gravity<true>, 128);
  bodies("rsqrt-1024-threads", gravity<true>, 1024);
  bodies("tiles", gravityInTiles, 128);

  timeIt("options", "float", [&] { priceOptions<float><<<n / 256, 256>>>(in, out); });
  timeIt("options", "double", [&] { priceOptions<double><<<n / 256, 256>>>(in, out); });
  auto* counts = out.as<unsigned>();
  timeIt("darts", "32-bits", [&] { throwDarts<unsigned, false><<<1024, 256>>>(counts, 128); });
  timeIt("darts", "64-bits", [&] { throwDarts<unsigned long long, false><<<1024, 256>>>(counts, 128); });
  timeIt("darts", "atomics", [&] { throwDarts<unsigned, true><<<1024, 256>>>(counts, 128); });
  timeIt("darts", "few-threads", [&] { throwDarts<unsigned, false><<<16, 128>>>(counts, 128 * 128); });

  auto* results = out.as<int>();
  timeIt("k-means", "by-point", [&] { assign<false, false><<<1024, 256>>>(in, in, results); });
  timeIt("k-means", "by-feature", [&] { assign<true, false><<<1024, 256>>>(in, in, results); });
  timeIt("k-means", "staged-centres", [&] { assign<true, true><<<1024, 256>>>(in, in, results); });
  timeIt("collatz", "divergent", [&] { collatz<<<1024, 256>>>(results, false); });
  timeIt("collatz", "uniform", [&] { collatz<<<1024, 256>>>(results, true); });
  timeIt("primes", "small", [&] { primes<<<512, 256>>>(results, 3); });
  timeIt("primes", "large", [&] { primes<<<64, 256>>>(results, 100'000'001); });
  timeIt("fourier", "sines", [&] { fourier<false><<<128, 128>>>(in, out.as<float2>(), 1024); });
  timeIt("fourier", "recurrence", [&] { fourier<true><<<128, 128>>>(in, out.as<float2>(), 1024); });
}
