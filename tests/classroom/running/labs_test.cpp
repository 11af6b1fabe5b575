#include "classroom.h"

TEST_SUITE("labs") {
  // These labs compile at run time, use a second compiler, change the device, or use more of the driver.
  TEST_CASE_FIXTURE(Classroom, "the solutions that ask most of the sandbox pass in it, and raise no suspicion") {
    std::vector<course::Lab> labs;
    for (const char* name : {"runtime-compilation", "registers", "device-query", "unified-memory", "streams"}) {
      labs.push_back(course::openLab(name));
    }
    std::vector<Task> tasks;
    for (const course::Lab& ours : labs) {
      tasks.push_back(handIn(""));
      tasks.back().lab = &ours;
      copy_file(ours.folder / "solution.cu", tasks.back().folder / (ours.name + ".cu"));
    }
    for (const TaskResult& result : grade(tasks)) {
      INFO(textsOf({result})[0].substr(0, 3000));
      CHECK(result.outcome.passed());
      CHECK(result.remarks.empty());
    }
  }
}
