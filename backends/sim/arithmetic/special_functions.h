// The functions of CUDA's math library that the C library lacks, or gets differently.
#pragma once

namespace gpulab::sim {

double sinPi(double x);
double cosPi(double x);
double inverseErf(double x);
double inverseErfc(double x);
double scaledErfc(double x);
double normalCdf(double x);
double inverseNormalCdf(double x);
double logGamma(double x);
double besselI0(double x);
double besselI1(double x);
double besselJ(int order, double x);
double besselY(int order, double x);

}  // namespace gpulab::sim
