// Every observer, in the order in which they receive an event.
#pragma once

#include "launch/undo.h"
#include "observers/checks/array_views.h"
#include "observers/checks/bad_addresses.h"
#include "observers/checks/barriers.h"
#include "observers/checks/footprint_recorder.h"
#include "observers/checks/hang.h"
#include "observers/checks/races.h"
#include "observers/checks/stops.h"
#include "observers/checks/undefined_values.h"
#include "observers/checks/warp_masks.h"
#include "observers/counters/counters.h"
#include "observers/counters/traffic.h"
#include "observers/debugger/debug_observer.h"
#include "observers/debugger/value_tracer.h"
#include "observers/progress_watcher.h"
#include "observers/trace/tracer.h"

namespace gpulab::sim {

// clang-format off
template <template <class...> class Set>
using WithObservers = Set<
    UndoLog,
    Profiler,
    TrafficCounter,
    Tracer,
    UndefinedValueChecker,
    RaceChecker,
    FootprintRecorder,
    AddressChecker,
    ArrayViewChecker,
    WarpMaskChecker,
    BarrierChecker,
    StopChecker,
    HangChecker,
    ProgressWatcher,
    ValueTracer,
    DebugObserver>;
// clang-format on

}  // namespace gpulab::sim
