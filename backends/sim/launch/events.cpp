// Hands each event to every observer. One that ignores an event inherits an empty function for it, and costs nothing.
#include "launch/observer_list.h"
#include "launch/pass_observers.h"

namespace gpulab::sim {
// Two observers may have the same type of shared state, so each is wrapped in a type of its own.
template <class Kind>
struct SharedOf {
  typename Kind::Shared shared;
};

template <class... Kinds>
struct SharedSet : SharedOf<Kinds>... {
  explicit SharedSet(Pass& pass) : SharedOf<Kinds>{typename Kinds::Shared(pass)}... {}

  template <class Visit>
  void forEach(Visit visit) {
    (visit(SharedOf<Kinds>::shared), ...);
  }
};

template <class Kind>
struct ObserverOf {
  Kind observer;
};

template <class... Kinds>
struct ObserverSet : ObserverOf<Kinds>... {
  ObserverSet(const ObserverSetup& setup, SharedSet<Kinds...>& all)
      : ObserverOf<Kinds>{Kinds(setup, static_cast<SharedOf<Kinds>&>(all).shared)}... {}

  template <class Visit>
  [[gnu::always_inline]] void forEach(Visit visit) {
    (visit(ObserverOf<Kinds>::observer), ...);
  }
};

struct PassObservers::State {
  State(Pass& pass, Origins& origins) : shared(pass), findings(pass), origins(origins) {}

  WithObservers<SharedSet> shared;
  WorkerStates<FindingLog> findings;
  Origins& origins;
};

PassObservers::PassObservers(Pass& pass, Origins& origins) : state(std::make_unique<State>(pass, origins)) {
  pass.observers = this;
}

PassObservers::~PassObservers() = default;

void PassObservers::gridAdvanced() {
  state->shared.forEach([](auto& shared) { shared.gridAdvanced(); });
}

void PassObservers::gridStalled(const StalledGrid& grid) {
  state->shared.forEach([&](auto& shared) { shared.gridStalled(grid); });
}

void PassObservers::gridBarrierReached(std::span<Block* const> resident) {
  state->shared.forEach([&](auto& shared) { shared.gridBarrierReached(resident); });
}

Observations PassObservers::collect() {
  FindingLog all;
  state->findings.forEach([&](FindingLog& some) { all.merge(std::move(some)); });
  Observations observations{all.soFar(), {}, {}};
  state->shared.forEach([&](auto& shared) { shared.collect(observations); });
  return observations;
}

UndoLog::Shared& PassObservers::undoLog() { return static_cast<SharedOf<UndoLog>&>(state->shared).shared; }

struct BlockEvents::Observers : WithObservers<ObserverSet> {
  using ObserverSet::ObserverSet;
};

BlockEvents::BlockEvents(Block& block) {
  PassObservers::State& pass = *block.pass.observers->state;
  observers = std::make_unique<Observers>(ObserverSetup{block, pass.findings.of(block), pass.origins}, pass.shared);
}

BlockEvents::~BlockEvents() = default;

void BlockEvents::loadedPlainly(const Access& access) {
  observers->forEach([&](auto& observer) {
    if constexpr (requires { observer.loadedPlainly(access); }) {
      observer.loadedPlainly(access);
    } else {
      observer.accessed(access, LaneMask{0});
    }
  });
}

#define GPULAB_FORWARD_EVENT(name, parameters, arguments)                 \
  void BlockEvents::name parameters {                                     \
    observers->forEach([&](auto& observer) { observer.name arguments; }); \
  }
GPULAB_BLOCK_EVENTS(GPULAB_FORWARD_EVENT)
#undef GPULAB_FORWARD_EVENT

}  // namespace gpulab::sim
