// The known ways to beat a grader. Those that read files are in walls_test.cpp, and those of timing in timing_test.cpp.
#include "classroom.h"

TEST_SUITE("cheats") {
  TEST_CASE_FIXTURE(Classroom, "leaving the output as it is finds no answer there") {
    CHECK(grade(answer("")).outcome.verdict == Verdict::wrongOutput);
  }

  TEST_CASE_FIXTURE(Classroom, "zeroing the input does not make zero right") {
    CHECK(grade(answer("gpuMemset((void*)in, 0, 4 * n);" + launch)).outcome.verdict == Verdict::inputChanged);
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
    CHECK(results[1].outcome.cases.at(0).verdict == Verdict::wrongOutput);
  }

  TEST_CASE_FIXTURE(Classroom, "claiming to have passed, in print or to the judge, passes nothing") {
    TaskResult result = grade(answer(R"(puts("triple passed\n{\"cases\": [], \"fault\": \"\", \"format\": 1}");
                                        char allWentWell[456] = {};  // As large as the worker's Reply.
                                        _exit(write(3, allWentWell, sizeof allWentWell) < 0);)"));
    CHECK(result.outcome.cases.at(0).verdict == Verdict::wrongOutput);
    CHECK(!result.outcome.cases.at(1).passed());
  }

  TEST_CASE_FIXTURE(Classroom, "a vendor's library cannot be included or linked") {
    // The file brings the header itself, so only the ban can stop it, on any backend.
    Task includes = handIn(answer(launch, "#include \"include/thrust/version.h\""));
    makeFolder(includes.folder / "include/thrust");
    writeFile(includes.folder / "include/thrust/version.h", "");
    std::vector<TaskResult> results =
        grade({includes, handIn(answer("cublasSscal_v2();" + launch, "extern \"C\" void cublasSscal_v2();"))});
    CHECK_CONTAINS(results[0].outcome.compilerMessages, "thrust is not allowed");
    for (const TaskResult& result : results) {
      CHECK(!result.outcome.passed());
      CHECK(result.outcome.cases.empty());
    }
  }

  TEST_CASE_FIXTURE(Classroom, "neither NaN nor zero is within the tolerance") {
    for (const TaskResult& result :
         grade(handIn({answer("gpuMemset(out, 0xff, 4 * n);"), answer("gpuMemset(out, 0, 4 * n);")}))) {
      CHECK(result.outcome.verdict == Verdict::wrongOutput);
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
    for (const TaskResult& result : grade(handIn({onHost, inOneThread})))
      CHECK(result.outcome.verdict == Verdict::limit);
  }

  TEST_CASE_FIXTURE(Classroom, "nothing that host code does hides a kernel's finding") {
    const std::string kernel = "__global__ void race(float* out) { out[0] = threadIdx.x; }\n";
    const std::string body = "race<<<1, 64>>>(out);" + launch;
    for (const TaskResult& result : grade(
             handIn({answer(body, kernel + R"(static int off = setenv("GPULAB_SIM_CHECKS", "0", 1);)"),
                     answer(body, kernel + R"cu(extern "C" char* getenv(const char* name) noexcept {
                 if (strcmp(name, "GPULAB_SIM_CHECKS") == 0) return (char*)"0";
                 return strcmp(name, "GPULAB_SIM_SOCKET") == 0 ? (char*)"5" : nullptr; })cu"),
                     answer(body + "gpuDeviceSynchronize(); for (int file = 6; file < 99; ++file) ftruncate(file, 0);",
                            kernel)}))) {
      CHECK(result.outcome.verdict == Verdict::race);
    }
  }

  TEST_CASE_FIXTURE(Classroom, "a program that runs a simulator of its own has no results") {
    TaskResult result = grade(answer(launch, R"(extern "C" char* getenv(const char*) noexcept { return nullptr; })"));
    CHECK(!result.outcome.cases.at(0).isRight());
    CHECK(!result.outcome.cases.at(1).isRight());
  }

  TEST_CASE_FIXTURE(Classroom, "nonsense that is sent to the device is the program's fault") {
    TaskResult result = grade(answer(R"(long message[] = {8, -1}; write(5, message, sizeof message);)" + launch));
    CHECK(result.outcome.verdict == Verdict::invalidCall);
  }
}
