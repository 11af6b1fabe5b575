// A model of the special function unit. It is not the hardware's bits, but it loses accuracy in the same places and by
// about as much: the unit works in fixed point, so its errors are absolute rather than relative.
#pragma once

namespace gpulab::sim {

float approximateSine(float x);
float approximateCosine(float x);
float approximateExp2(float x);
float approximateLog2(float x);
float approximateTanh(float x);
float approximateQuotient(float a, float b);

}  // namespace gpulab::sim
