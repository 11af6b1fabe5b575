#pragma once

// counts[i] becomes the number of keys that equal queries[i]. All three arrays are in ordinary HOST memory.
// keyCount and queryCount are at least 1, and no key or query is negative.
void countMatches(const int* keys, int keyCount, const int* queries, int* counts, int queryCount);
