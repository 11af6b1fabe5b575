// Writes down what goes into each call and what comes out, if the job asks for that.
#pragma once

#include "harness/judge/exchange.h"

namespace gpulab::harness {

void transcribeCall(const Exchange& exchange);
void transcribeOutput(const Answer& answer);
void transcribeResults(const Exchange& exchange);

}  // namespace gpulab::harness
