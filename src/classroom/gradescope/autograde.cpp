#include "classroom/gradescope/autograde.h"

#include "base/language/language_scope.h"
#include "base/system/error.h"
#include "base/text/words.h"
#include "classroom/gradescope/metadata.h"
#include "classroom/gradescope/results.h"
#include "classroom/intake/intake.h"
#include "classroom/intake/unsure_answer.h"
#include "classroom/output/feedback.h"
#include "classroom/scoring/examiner.h"
#include "classroom/similarity/near_copy.h"

namespace gpulab::classroom {
namespace {

Examiner examinerIn(const Path& root, const Assignment& assignment, RunnerOptions options) {
  options.sandbox.secrets.push_back(root);
  return {assignment, secretSeed(assignment, root), root / "cache/results", options};
}

std::vector<std::string> doubtsAbout(const course::Lab& lab, const Answer& answer, const LabScore& score) {
  std::vector<std::string> doubts = score.doubts;
  if (!answer.doubt.empty()) doubts.push_back(answer.doubt);
  if (scoreWithoutRunning(answer, lab.name)) return doubts;
  std::string source;
  for (const auto& entry : std::filesystem::directory_iterator(answer.folder)) source += readFile(entry) + '\n';
  if (std::optional<std::string> suspicion = CopyDetector(lab).suspicionOf(source)) doubts.push_back(*suspicion);
  return doubts;
}

}  // namespace

std::vector<std::string> prepareAutograder(const Assignment& assignment, const Path& root, RunnerOptions options) {
  LanguageScope scope(assignment.language);
  Examiner examiner = examinerIn(root, assignment, std::move(options));
  examiner.run();
  std::vector<std::string> notes;
  for (size_t lab = 0; lab < assignment.labs.size(); ++lab) {
    const Rubric& rubric = examiner.rubric(lab);
    const std::string& name = rubric.assigned.lab.name;
    LabScore score = scoreLab(rubric, rubric.solution);
    if (pointsText(score.points.value_or(-1)) != pointsText(rubric.assigned.points)) {
      throw Error(tr("the solution of {} does not earn full points here; try `gpulab verify` on that lab. {}", name,
                     score.doubts.empty() ? score.reason : score.doubts.front()));
    }
    for (const Phrase& note : rubric.solution.simulated.outcome.notes) {
      notes.push_back(fmt::format("{}: {}", name, note));
    }
  }
  return notes;
}

std::vector<std::string> autograde(const Assignment& assignment, const Path& root, RunnerOptions options) {
  LanguageScope scope(assignment.language);
  Student student = studentFromMetadata(assignment, root / "submission_metadata.json");
  ScratchFolder scratch;
  Unpacker unpacker(scratch.path() / "download", {});
  Intake intake = takeIn(unpacker.openDownload(root / "submission"), LabFinder(assignment), assignment,
                         scratch.path() / "graded", scratch.path() / "student");
  student.refusals = intake.refusals;

  Examiner examiner = examinerIn(root, assignment, std::move(options));
  std::vector<std::string> feedback;
  for (size_t lab = 0; lab < assignment.labs.size(); ++lab) {
    const AssignedLab& assigned = assignment.labs[lab];
    const Answer& answer = intake.answers[lab];
    std::optional<LabScore> score = scoreWithoutRunning(answer, assigned.lab.name);
    std::optional<Evidence> evidence;
    std::vector<LabScore> alternatives;
    if (!score) {
      auto evidenceOf = [&](const Path& folder) {
        Examiner::Ticket ticket = examiner.add(lab, folder);
        examiner.run();
        return examiner.evidence(ticket);
      };
      evidence = evidenceOf(answer.folder);
      score = scoreLab(examiner.rubric(lab), *evidence);
      for (const Alternative& other : answer.alternatives) {
        if (!other.folder.empty()) alternatives.push_back(scoreLab(examiner.rubric(lab), evidenceOf(other.folder)));
      }
    }
    score = allowingForOtherFiles(*score, answer, alternatives);
    student.scores.push_back(*score);
    feedback.push_back(labFeedback(assigned, answer, *score, evidence ? &*evidence : nullptr));
    writeFile(root / "results/results.json", resultsJson(assignment, student, feedback, filesFeedback(intake.files)));
    for (const std::string& doubt : doubtsAbout(assigned.lab, answer, *score)) {
      student.doubts.push_back(fmt::format("{}: {}", assigned.lab.name, doubt));
    }
  }
  return student.doubts;
}

}  // namespace gpulab::classroom
