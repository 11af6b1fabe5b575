#pragma once

namespace gpu::backend {

enum class Shuffle { index, up, down, butterfly };

}  // namespace gpu::backend
