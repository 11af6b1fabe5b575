#pragma once

constexpr int frameCount = 75;  // Three seconds of video.

// frames is frameCount x pixels, stored frame by frame. median[pixel] becomes the middle one of that pixel's
// frameCount values, in sorted order. Both are in device memory. pixels is from 1 to 2^24, and no value is NaN.
void medianOfFrames(const float* frames, float* median, int pixels);
