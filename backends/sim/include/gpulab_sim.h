// What a test harness can tell the simulator about the buffers that it passes to the code under test.
#pragma once

#include <stddef.h>

#pragma GCC visibility push(default)
extern "C" {

// Findings then use this name and element size, unless a kernel's parameter gives better ones.
void gpulabSimDescribe(const void* devicePointer, const char* name, size_t elementBytes);

// Keeps the bytes but marks them as never written, as for an output that was poisoned.
void gpulabSimForget(void* devicePointer, size_t bytes);

// Marks the bytes that nothing wrote as written, so that copying them to the host is no finding.
void gpulabSimRemember(void* devicePointer, size_t bytes);

// Whether the report lists the launches and copies that run from now on, so that the harness can leave out its own.
void gpulabSimSetTimeline(bool isOn);

// Reports each live buffer that was allocated in code with line information and was not described, once.
void gpulabSimReportLeaks();
}
#pragma GCC visibility pop
