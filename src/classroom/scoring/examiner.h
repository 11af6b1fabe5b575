// Runs the checks that scoring needs, on each answer and on each lab's own starter and solution.
//
//   Examiner examiner(assignment, seed, folder, options);
//   Examiner::Ticket ticket = examiner.add(lab, answer.folder);  // For each answer.
//   examiner.run();
//   LabScore score = scoreLab(examiner.rubric(lab), examiner.evidence(ticket));
#pragma once

#include "classroom/running/task_runner.h"
#include "classroom/scoring/score.h"

namespace gpulab::classroom {

// Throws Error if the GPU lacks a feature that one of the assignment's labs needs.
void requireFeatures(const Assignment& assignment, const course::Target& gpu);

class Examiner {
 public:
  using Ticket = size_t;

  // Results are cached in `folder` for later runs.
  Examiner(const Assignment& assignment, std::uint64_t seed, const Path& folder, const RunnerOptions& options);

  // `lab` is the lab's index in the assignment. The folder must exist until run() returns.
  Ticket add(size_t lab, const Path& folder);

  RunSummary run();

  const Rubric& rubric(size_t lab) const { return rubrics_[lab]; }
  Evidence evidence(Ticket ticket) const;

 private:
  struct Entry {
    size_t lab;
    Path folder;
    TaskId simulated{}, unchecked{}, onGpu{}, estimated{};
  };

  Ticket addOurs(size_t lab, const std::string& file);
  Task taskFor(const Entry& entry) const;
  void addFollowUps(Entry& entry);

  const Assignment& assignment_;
  std::uint64_t seed_;
  Path ours_;  // Where the starters and solutions are laid out.
  TaskRunner runner_;
  std::vector<course::Lab> labs_;  // With their hidden cases.
  std::vector<Rubric> rubrics_;
  std::vector<Entry> entries_;
};

}  // namespace gpulab::classroom
