// A part of the GPU that jobs from several streams compete for: a copy engine, or the SMs together.
#pragma once

#include <map>

namespace gpulab::sim {

struct Interval {
  double start = 0;
  double end = 0;
};

class Engine {
 public:
  // The job takes `seconds` if it gets `share` of the engine, and longer while earlier jobs leave it less.
  Interval schedule(double ready, double seconds, double share = 1);
  // The job gets all of the engine, in the first gap that is long enough.
  Interval scheduleUnbroken(double ready, double seconds);
  // No job will be ready before this time.
  void forgetBefore(double time);

 private:
  using Steps = std::map<double, double>;
  Steps::iterator splitAt(double time);

  Steps used_{{0, 0}};  // The share that is in use from each time on.
};

}  // namespace gpulab::sim
