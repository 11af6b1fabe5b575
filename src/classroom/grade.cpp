#include "classroom/grade.h"

#include <algorithm>

#include "base/language/language.h"
#include "base/language/language_scope.h"
#include "base/system/error.h"
#include "base/system/interrupt.h"
#include "classroom/intake/owners.h"
#include "classroom/lms/enrolment.h"
#include "classroom/lms/gradebook.h"
#include "classroom/output/feedback.h"
#include "classroom/output/grades_csv.h"
#include "classroom/output/out_folder.h"
#include "classroom/output/overview.h"
#include "classroom/scoring/examiner.h"
#include "classroom/similarity/equal_answers.h"
#include "classroom/similarity/jplag.h"
#include "classroom/similarity/near_copy.h"

namespace gpulab::classroom {
namespace {

std::vector<Path> inputsOf(const Assignment& assignment, const GradeOptions& options) {
  std::vector<Path> inputs;
  for (const Path& path : {assignment.file, assignment.roster, options.submissions, options.gradebook}) {
    if (!path.empty()) inputs.push_back(absolute(path));
  }
  return inputs;
}

RunnerOptions withSecretsHidden(const Assignment& assignment, const GradeOptions& options) {
  RunnerOptions runner = options.runner;
  std::vector<Path> secrets = inputsOf(assignment, options);
  secrets.insert(secrets.end(), {absolute(options.out), Path(assignment.file).replace_extension(".seed")});
  for (const Path& secret : secrets) {
    if (exists(secret)) runner.sandbox.secrets.push_back(secret);
  }
  return runner;
}

class Grading {
 public:
  Grading(const Assignment& assignment, const GradeOptions& options, const ClassList* roster, Gradebook* gradebook)
      : assignment_(assignment),
        gradebook_(gradebook),
        finder_(assignment),
        out_(options.out, inputsOf(assignment, options)),
        seed_(secretSeed(assignment, out_.path())),
        examiner_(assignment, seed_, out_.results(), withSecretsHidden(assignment, options)) {
    for (const AssignedLab& assigned : assignment.labs) detectors_.emplace_back(assigned.lab);
    receiveAll(options.submissions, roster);
  }

  GradeResult finish() {
    RunSummary runs = examiner_.run();
    for (size_t i = 0; i < graded_.students.size(); ++i) score(graded_.students[i], tickets_[i]);
    if (gradebook_ != nullptr) fillGradebook();
    for (size_t lab = 0; lab < detectors_.size(); ++lab) {
      finishSimilarity(lab);
      warnOfWhatIsUnchecked(lab);
    }
    writeFile(out_.draft("grades.csv"), gradesCsv(assignment_, graded_.students));
    writeFile(out_.draft("overview.html"), overviewPage(assignment_, graded_));
    out_.publish();
    return {std::move(graded_), runs};
  }

 private:
  using Tickets = std::map<size_t, Examiner::Ticket>;  // By lab.

  const std::string& labName(size_t lab) const { return assignment_.labs[lab].lab.name; }
  Path filesPart(const Student& student) const { return out_.scratch() / ("files-of-" + student.slug); }

  void receiveAll(const Path& source, const ClassList* roster) {
    Unpacker unpacker(out_.scratch() / "download", {});
    Download download = readDownload(source, unpacker, finder_.labNames());
    std::vector<Sender> senders;
    for (const Submission& submission : download.submissions) senders.push_back(submission.sender);
    graded_ = enrol(senders, assignment_, roster, gradebook_ != nullptr ? &gradebook_->list() : nullptr);
    for (const Upload& stray : download.strays) {
      out_.listFiles("", {{stray.name, useOfUnchosen(stray)}});
      if (clutterIn(stray.name) && stray.refusal.empty()) continue;
      bool matters = !stray.stored.empty() || !stray.refusal.empty();
      (matters ? graded_.warnings : graded_.notes)
          .push_back(tr("{} is in no student's folder: {}", stray.name, useOfUnchosen(stray)));
    }
    tickets_.resize(graded_.students.size());
    for (size_t i = 0; i < senders.size(); ++i)
      receive(graded_.students[i], download.submissions[i].uploads, tickets_[i]);
  }

  void receive(Student& student, const std::vector<Upload>& uploads, Tickets& tickets) {
    throwIfInterrupted();
    Intake intake =
        takeIn(uploads, finder_, assignment_, out_.draft("graded") / student.slug, out_.scratch() / "student");
    out_.listFiles(student.label, intake.files);
    writeFile(filesPart(student), filesFeedback(intake.files));
    student.answers = intake.answers;
    student.refusals = intake.refusals;
    student.doubts.insert(student.doubts.end(), intake.refusals.begin(), intake.refusals.end());
    if (intake.refusals.empty() &&
        std::ranges::all_of(intake.answers, [](auto& answer) { return answer.upload.empty(); })) {
      student.doubts.push_back(tr("no lab's file was found; files.csv lists what was sent"));
    }
    for (size_t lab = 0; lab < student.answers.size(); ++lab) {
      const Answer& answer = student.answers[lab];
      if (!answer.doubt.empty()) addDoubt(student, lab, answer.doubt);
      if (scoreWithoutRunning(answer, labName(lab))) continue;
      tickets[lab] = examiner_.add(lab, answer.folder);
      compare(student, lab);
    }
  }

  void addDoubt(Student& student, size_t lab, const std::string& doubt) const {
    student.doubts.push_back(fmt::format("{}: {}", labName(lab), doubt));
  }

  // With the lab's solution now, and with the rest of the class by JPlag.
  void compare(Student& student, size_t lab) {
    std::string all;
    for (const auto& entry : std::filesystem::directory_iterator(student.answers[lab].folder)) {
      std::string source = readFile(entry.path());
      Path name = entry.path().filename();
      if (name == labName(lab) + ".cu") {
        name.replace_extension(".cpp");
      } else if (name.extension() != ".h") {
        name += ".h";
      }
      writeFile(out_.draft(Path("jplag") / labName(lab) / "submissions" / student.slug / name), asPlainCpp(source));
      all += source + '\n';
    }
    if (std::optional<std::string> suspicion = detectors_[lab].suspicionOf(all)) addDoubt(student, lab, *suspicion);
  }

  void finishSimilarity(size_t lab) {
    flagEqualAnswers(assignment_.labs[lab].lab, lab, graded_.students);
    writeFile(out_.draft(Path("jplag") / labName(lab) / "base" / (labName(lab) + ".cpp")),
              asPlainCpp(readFile(assignment_.labs[lab].lab.folder / "starter.cu")));
    if (!detectors_[lab].isTooShortToTell()) return;
    graded_.notes.push_back(
        tr("right answers to {} are much alike, so a copy of its solution may well go unnoticed", labName(lab)));
  }

  // Such as a limit on registers, where nvcc is missing. Every file gets the benefit of the doubt.
  void warnOfWhatIsUnchecked(size_t lab) {
    const course::Outcome& solution = examiner_.rubric(lab).solution.simulated.outcome;
    if (!solution.leftUnchecked) return;
    for (const std::string& note : solution.notes)
      graded_.warnings.push_back(fmt::format("{}: {}", labName(lab), note));
  }

  void score(Student& student, const Tickets& tickets) {
    throwIfInterrupted();
    student.answers.resize(assignment_.labs.size());
    std::string labs;
    for (size_t lab = 0; lab < student.answers.size(); ++lab) {
      const Answer& answer = student.answers[lab];
      std::optional<Evidence> evidence;
      if (tickets.contains(lab)) evidence = examiner_.evidence(tickets.at(lab));
      LabScore score =
          evidence ? scoreLab(examiner_.rubric(lab), *evidence) : scoreWithoutRunning(answer, labName(lab)).value();
      labs += labFeedback(assignment_.labs[lab], answer, score, evidence ? &*evidence : nullptr);
      for (const std::string& doubt : score.doubts) addDoubt(student, lab, doubt);
      student.scores.push_back(std::move(score));
    }
    if (!student.handedIn) return;
    writeFile(out_.draft(Path("feedback") / (student.slug + ".txt")),
              feedbackHeading(assignment_, student) + labs + readFile(filesPart(student)));
  }

  void fillGradebook() {
    size_t entered = 0;
    for (Student& student : graded_.students) {
      if (!student.handedIn || !student.placeInGradebook || !student.total()) continue;
      const Person& person = gradebook_->list().people[*student.placeInGradebook];
      if (gradebook_->isExcused(person)) {
        student.doubts.push_back(tr("handed in, but the gradebook says excused, and still does"));
        continue;
      }
      ++entered;
      if (std::optional<std::string> before = gradebook_->enter(person, *student.total(), assignment_.points())) {
        student.doubts.push_back(tr("the gradebook had {}, which gradebook.csv replaces", *before));
      }
    }
    writeFile(out_.draft("gradebook.csv"), gradebook_->filled());
    graded_.notes.push_back(
        tr("gradebook.csv has grades for {} of its {} students under `{}`, out of {}; the other rows are as they were",
           entered, gradebook_->list().people.size(), gradebook_->columnTitle(),
           pointsText(gradebook_->pointsPossible().value_or(assignment_.points()))));
  }

  const Assignment& assignment_;
  Gradebook* gradebook_;
  LabFinder finder_;
  OutFolder out_;
  std::uint64_t seed_;
  Examiner examiner_;
  std::vector<CopyDetector> detectors_;
  GradedClass graded_;
  std::vector<Tickets> tickets_;
};

}  // namespace

GradeResult gradeClass(const Assignment& assignment, const GradeOptions& options) {
  // Whatever is wrong with the teacher's files or GPU shows before the long part.
  if (!is_directory(options.submissions)) requireFile(options.submissions);
  std::optional<ClassList> roster;
  std::optional<Gradebook> gradebook;
  if (!assignment.roster.empty()) roster = loadRoster(assignment.roster);
  if (!options.gradebook.empty()) gradebook.emplace(options.gradebook, assignment.title, options.column);
  if (assignment.backend != "sim" && !options.runner.slurm.enabled)
    course::chooseTarget({.backend = assignment.backend});

  LanguageScope scope(assignment.language);
  return Grading(assignment, options, roster ? &*roster : nullptr, gradebook ? &*gradebook : nullptr).finish();
}

}  // namespace gpulab::classroom
