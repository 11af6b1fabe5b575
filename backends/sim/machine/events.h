// The events that the interpreter emits while a block runs. The interpreter does not know the observers:
// launch/events.cpp passes each event to them, and their list is fixed at compile time.
//
// An observer may throw Restart or KernelStopped (see pass.h) from any event.
#pragma once

#include <memory>
#include <string>

#include "machine/lanes.h"
#include "ptx/code/addresses.h"

namespace gpulab::sim {

class Block;
struct Access;
struct Allocation;
struct BufferPage;
struct Frame;
struct Region;
struct Step;
struct Warp;

// Why some lanes cannot go on. The kernel stops after the event.
struct Stop {
  enum class Cause : std::uint8_t { stackOverflow, badCall, noTexture, freedTexture, assertion, trap, unsupported };

  Cause cause;
  LaneMask lanes;
  Address callTarget = 0;
  std::string assertion = {};
};

// An argument or a return value on its way from one frame to another.
struct ObjectCopy {
  Frame& to;
  std::uint32_t toObject;
  const Frame& from;
  std::uint32_t fromObject;
  LaneMask lanes;
};

// EVENT(name, parameters, arguments)
// clang-format off
#define GPULAB_BLOCK_EVENTS(EVENT)                                                                                      \
  EVENT(blockStarted, (), ())                                                                                           \
  /* KernelStopped has been thrown. The block is still as it was then. */ \
  EVENT(aborting, (), ()) \
  EVENT(blockFinished, (), ())                                                                                          \
  /* The scheduler has run each warp once. */                                                                           \
  EVENT(roundEnded, (), ())                                                                                             \
  EVENT(frameEntered, (Frame& frame), (frame))                                                                          \
  EVENT(objectCopied, (const ObjectCopy& copy), (copy))                                                                 \
  /* Before an instruction runs. Sent only if the frame has `isObserved` or it has `feedsBranchFromMemory`. */        \
  EVENT(instruction, (const Step& step), (step))                                                                        \
  EVENT(matrixInstruction, (const Step& step), (step))                                                                  \
  EVENT(branched, (const Step& step, LaneMask taken), (step, taken))                                                    \
  /* The lanes have jumped back by `length` instructions. A length of 0 means a recursive call. */                      \
  EVENT(loopRepeated, (const Step& step, LaneMask lanes, std::uint32_t length), (step, lanes, length))                  \
  /* After a load, a store or an atomic. `unchanged` are the lanes that wrote the value which was already there. */     \
  EVENT(accessed, (const Access& access, LaneMask unchanged), (access, unchanged))                                      \
  /* After an access to a local variable at a fixed offset in the frame. */                                             \
  EVENT(frameAccessed, (const Step& step), (step))                                                                      \
  /* A variable of an inlined function begins a new life. */                                                            \
  EVENT(localCleared, (const Step& step, const LocalObject& object), (step, object))                                    \
  /* These two come before and after the part of a global access that is in one page, while that page is locked. */     \
  EVENT(pageWillChange, (BufferPage& page), (page))                                                                     \
  EVENT(pageAccessed, (const Access& access, BufferPage& page, LaneMask lanes, LaneMask unchanged),                     \
        (access, page, lanes, unchanged))                                                                               \
  /* The threads have waited for an asynchronous copy. `store` is that copy's store to shared memory. */                \
  EVENT(copyArrived, (const Access& store), (store))                                                                    \
  /* `texel` is the one that weighs most in the result. It has no lanes if it cannot be unset. */ \
  EVENT(textureFetched, (const Access& texel, int lane), (texel, lane)) \
  /* The lanes have given a matrix tile its address. */ \
  EVENT(tileAddressGiven, (const Step& step), (step)) \
  /* Before an access whose column lies outside its row. */ \
  EVENT(rowLeft, (const Step& step, const Region& region, int lane, Address address, bool isBeforeRow), \
        (step, region, lane, address, isBeforeRow))                                   \
  /* printf reads an argument from this offset of a local object. */                                                    \
  EVENT(printing, (const Step& step, int lane, const Region& region, std::size_t offset), (step, lane, region, offset)) \
  EVENT(fenced, (const Step& step), (step))                                                                             \
  /* The lanes of a shuffle, a vote or a __syncwarp have all arrived. */                                                \
  EVENT(lanesMet, (Warp& warp, LaneMask lanes, CollectiveKind kind), (warp, lanes, kind))                               \
  /* Before the values move: each of `lanes` reads from the lane that `sources` gives. */                               \
  EVENT(shuffling, (Warp& warp, LaneMask lanes, const PerLane<int>& sources), (warp, lanes, sources))                   \
  EVENT(lanesOutsideMask, (const Step& step, LaneMask lanes), (step, lanes))                                            \
  /* Every thread that has not exited waits at some barrier or warp function. */                                        \
  EVENT(allWaiting, (), ())                                                                                             \
  EVENT(barrierPassed, (), ())                                                                                          \
  EVENT(partialBarrierReached, (const Step& step, std::uint64_t barrier, bool isFirst), (step, barrier, isFirst))       \
  EVENT(partialBarrierPassed, (const Step& step, std::uint64_t barrier), (step, barrier))                               \
  /* The lane's access is dropped. `region` is the one nearest to the address. */                                       \
  EVENT(badAddress, (const Step& step, const Region& region, int lane, Address address), (step, region, lane, address)) \
  EVENT(badFree, (const Step& step, int lane, Allocation* nearest), (step, lane, nearest))                              \
  EVENT(stopping, (const Step& step, const Stop& stop), (step, stop))
// clang-format on

class BlockEvents {
 public:
  // Stands for `accessed` after a plain load from shared memory, or from a buffer that is only read.
  // An observer that has no faster way with such a load gets `accessed`.
  void loadedPlainly(const Access& access);

  explicit BlockEvents(Block& block);
  ~BlockEvents();

#define GPULAB_DECLARE_EVENT(name, parameters, arguments) void name parameters;
  GPULAB_BLOCK_EVENTS(GPULAB_DECLARE_EVENT)
#undef GPULAB_DECLARE_EVENT

 private:
  struct Observers;
  std::unique_ptr<Observers> observers;
};

}  // namespace gpulab::sim
