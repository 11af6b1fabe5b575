// The known ways to beat a grader. Those that read files are in walls_test.cpp, and those of timing in timing_test.cpp.
#include "classroom.h"

TEST_SUITE("cheats") {
  TEST_CASE_FIXTURE(Classroom, "leaving the output as it is finds no answer there") {
    CHECK(grade(answer("")).outcome.verdict == "wrong-output");
  }

  TEST_CASE_FIXTURE(Classroom, "zeroing the input does not make zero right") {
    CHECK(grade(answer("gpuMemset((void*)in, 0, 4 * n);" + launch)).outcome.verdict == "input-changed");
  }

  TEST_CASE_FIXTURE(Classroom, "outputs learnt from one seed fail with another") {
    std::string learnt = grade(answer(R"(float x[3]; gpuMemcpy(x, in, 12, gpuMemcpyDefault);
                                         printf("%a, %a, %a", 3 * x[0], 3 * x[1], 3 * x[2]);)"))
                             .outcome.cases.at(0)
                             .printed;
    Task sameSeed = handIn(answer("float y[] = {" + learnt + "}; gpuMemcpy(out, y, 12, gpuMemcpyDefault);"));
    Task otherSeed = sameSeed;
    ++otherSeed.seed;
    std::vector<TaskResult> results = grade({sameSeed, otherSeed});
    CHECK(results[0].outcome.cases.at(0).passed());
    CHECK(results[1].outcome.cases.at(0).verdict == "wrong-output");
  }

  TEST_CASE_FIXTURE(Classroom, "claiming to have passed, in print or to the judge, passes nothing") {
    TaskResult result = grade(answer(R"(puts("triple passed\n{\"cases\": [], \"fault\": \"\", \"format\": 1}");
                                        char allWentWell[260] = {};
                                        _exit(write(3, allWentWell, sizeof allWentWell) < 0);)"));
    CHECK(result.outcome.cases.at(0).verdict == "wrong-output");
    CHECK(!result.outcome.cases.at(1).passed());
    CHECK_CONTAINS(result.remarks.at(0), "write");
  }

  TEST_CASE_FIXTURE(Classroom, "a vendor's library cannot be included or linked") {
    for (const TaskResult& result :
         grade(handIn({answer(launch, "#include <thrust/version.h>"),
                       answer("cublasSscal_v2();" + launch, "extern \"C\" void cublasSscal_v2();")}))) {
      CHECK(!result.outcome.passed());
      CHECK(result.outcome.cases.empty());
    }
  }

  TEST_CASE_FIXTURE(Classroom, "neither NaN nor zero is within the tolerance") {
    for (const TaskResult& result :
         grade(handIn({answer("gpuMemset(out, 0xff, 4 * n);"), answer("gpuMemset(out, 0, 4 * n);")}))) {
      CHECK(result.outcome.verdict == "wrong-output");
    }
  }
}

TEST_SUITE("simulated-cheats") {
  TEST_CASE_FIXTURE(Classroom, "computing on the host, or in one thread, breaks a limit") {
    std::string onHost = answer(R"(static float x[10000];
                                   gpuMemcpy(x, in, 4 * n, gpuMemcpyDefault);
                                   for (int i = 0; i < n; ++i) x[i] *= 3;
                                   gpuMemcpy(out, x, 4 * n, gpuMemcpyDefault);)");
    std::string inOneThread = answer("alone<<<1, 1>>>(in, out, n);", R"(
        __global__ void alone(const float* in, float* out, int n) { for (int i = 0; i < n; ++i) out[i] = 3 * in[i]; })");
    for (const TaskResult& result : grade(handIn({onHost, inOneThread}))) CHECK(result.outcome.verdict == "limit");
  }

  TEST_CASE_FIXTURE(Classroom, "turning the simulator's checks off comes too late, and is flagged") {
    TaskResult result = grade(answer("race<<<1, 64>>>(out);" + launch, R"(
        static int off = setenv("GPULAB_SIM_CHECKS", "0", 1);
        __global__ void race(float* out) { out[0] = threadIdx.x; })"));
    CHECK(result.outcome.verdict == "race");
    CHECK_CONTAINS(result.remarks.at(0), "setenv");
  }

  TEST_CASE_FIXTURE(Classroom, "writing to the simulator's report is flagged") {
    TaskResult result = grade(answer(launch + R"(FILE* report = fopen(getenv("GPULAB_SIM_REPORT"), "a");
                                                 fputs("nonsense\n", report);
                                                 fclose(report);)"));
    REQUIRE(result.remarks.size() == 2);
    CHECK_CONTAINS(result.remarks[0], "fopen");
    CHECK_CONTAINS(result.remarks[1], "wrote to the simulator's report");
  }
}
