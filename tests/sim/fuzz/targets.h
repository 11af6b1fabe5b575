// What the fuzzers feed their input to. Neither may crash, whatever it is given.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "device/remote/messages.h"
#include "schema/sim_report.h"

// Reads the text as PTX, and runs its kernel `kernel` on two warps.
void runAsPtx(std::string_view text);

// Sends the bytes to a device as a program's messages, each with a two-byte length prefix. Returns the device's report.
gpulab::report::SimReport serveAsProgram(std::string_view bytes);

std::string asProgramBytes(const std::vector<gpulab::sim::remote::FromProgram>& messages);

// Sessions that between them use every operation and every kind of work.
std::vector<std::string> sampleSessions();
