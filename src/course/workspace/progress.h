// What a student has done in a workspace. Each lab has a file of its own, so that two terminals do not collide.
#pragma once

#include "course/workspace/record_file.h"
#include "course/workspace/workspace.h"

namespace gpulab::course {

enum class Stage { notStarted, started, passed, changedSincePassing };

inline bool hasPassed(Stage stage) { return stage == Stage::passed || stage == Stage::changedSincePassing; }

class Progress {
 public:
  // A file that cannot be read counts as no progress, and problem() says why.
  Progress(const Workspace& workspace, const Lab& lab);

  const std::string& problem() const { return file_.problem(); }

  Stage stage() const;
  bool everPassed() const { return everPassed_; }
  std::size_t hintsSeen() const { return hintsSeen_; }

  // The lab passed once, but its test has changed since, so that pass no longer counts.
  bool passedEarlierTest() const;

  // Take this before a check, since the student may save the sources again while it runs.
  std::string sourcesFingerprint() const;

  // Both throw Error if the record cannot be saved.
  void recordPass(const std::string& fingerprint);
  void recordHints(std::size_t seen);

  // Puts the starter back. If the student had edited the file, returns the name of its backup.
  std::optional<Path> reset();

 private:
  bool isUntouched() const;
  void save();

  const Workspace& workspace_;
  const Lab& lab_;
  RecordFile file_;
  bool everPassed_ = false;
  std::string passedSources_, passedTest_;
  std::size_t hintsSeen_ = 0;
};

// The first of `labs` that has not passed, looking from `start` to the end and then from the beginning.
std::optional<std::size_t> nextUnpassed(const Workspace& workspace, const std::vector<Lab>& labs,
                                        std::size_t start = 0);

// The lab that a command means when none is named: the current folder's, or else the first that has not passed.
Lab labAtHand(const Workspace& workspace);

}  // namespace gpulab::course
