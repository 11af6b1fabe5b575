// NVRTC.
#pragma once

#include <gpu/backend/modules.h>
#include <nvrtc.h>

#define GPU_RTC(name) nvrtc##name
#define GPU_RTC_CONSTANT(name) NVRTC_##name

// The code is PTX, as text.
inline nvrtcResult gpuRtcGetCodeSize(nvrtcProgram program, size_t* bytes) { return nvrtcGetPTXSize(program, bytes); }
inline nvrtcResult gpuRtcGetCode(nvrtcProgram program, char* code) { return nvrtcGetPTX(program, code); }
