// What a student has done in a workspace. Each lab has a file of its own, so that two terminals do not collide.
#pragma once

#include "course/workspace/workspace.h"

namespace gpulab::course {

enum class Stage { notStarted, started, passed, changedSincePassing };

inline bool hasPassed(Stage stage) { return stage == Stage::passed || stage == Stage::changedSincePassing; }

class Progress {
 public:
  Progress(const Workspace& workspace, const Lab& lab);

  Stage stage() const;
  bool everPassed() const { return everPassed_; }
  std::size_t hintsSeen() const { return hintsSeen_; }

  // Of the student's sources as they are now. Take it before a check: they may be saved again while it runs.
  std::string sourcesFingerprint() const;

  void recordPass(const std::string& fingerprint);
  void recordHints(std::size_t seen);

  // Puts the starter back. Returns where the student's file went, unless there was nothing of theirs in it.
  std::optional<Path> reset();

 private:
  bool isUntouched() const;
  void save() const;

  const Workspace& workspace_;
  const Lab& lab_;
  Path file_;
  bool everPassed_ = false;
  std::string passedSources_;
  std::size_t hintsSeen_ = 0;
};

// The first of `labs` that has not passed, looking from `start` to the end and then from the beginning.
std::optional<std::size_t> nextUnpassed(const Workspace& workspace, const std::vector<Lab>& labs,
                                        std::size_t start = 0);

// The lab that a command means when none is named: the current folder's, or else the first that has not passed.
Lab labAtHand(const Workspace& workspace);

}  // namespace gpulab::course
