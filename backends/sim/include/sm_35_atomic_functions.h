// Textbook code includes this header. Every .cu file already has what it declares.
#pragma once

#include "gpulab_sim/language.h"
