// Stops the build with one message, in place of an error for each use of WMMA.
#pragma once

#pragma clang diagnostic fatal "-W#warnings"
#warning \
    "nvcuda::wmma exists only on NVIDIA GPUs. Use <gpu/matrix_tile.h>, which also builds for AMD, or use --backend sim."
