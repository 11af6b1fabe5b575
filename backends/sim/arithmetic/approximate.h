// A model of the special function unit (SFU). Its results are not bit-exact, but it loses accuracy for the same inputs
// as the hardware, and by about as much. The unit works in fixed point, so its errors are absolute and not relative.
#pragma once

namespace gpulab::sim {

float approximateSine(float x);
float approximateCosine(float x);
float approximateExp2(float x);
float approximateLog2(float x);
float approximateTanh(float x);
float approximateQuotient(float a, float b);

}  // namespace gpulab::sim
