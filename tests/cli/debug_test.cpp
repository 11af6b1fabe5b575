#include <doctest/doctest.h>

#include "desk.h"

namespace {

// What the debugger says to these commands, one on each line.
std::string debugged(const Desk& desk, std::vector<std::string> words, const std::string& commands) {
  Desk::write("commands", commands);
  words.insert(words.begin(), "debug");
  gpulab::ProcessOptions options = desk.command(words);
  options.command.insert(options.command.begin(), {"sh", "-c", R"("$@" <commands 2>&1)", "sh"});
  return gpulab::runProcess(options).output;
}

std::string debuggedSum(const std::string& commands, const std::string& replace = "", const std::string& with = "") {
  const Desk desk;
  Desk::write("sum.cu", gpulab::readFile(PROGRAMS_FOLDER "/sum.cu"));
  if (!replace.empty()) Desk::replaceIn("sum.cu", replace, with);
  return debugged(desk, {"sum.cu"}, commands);
}

}  // namespace

TEST_SUITE_BEGIN("debug");

TEST_CASE("a breakpoint for one thread shows its variables, with their types") {
  const std::string said = debuggedSum(
      "break 18 block 1 thread 5\nrun\ninfo locals\nprint in[i]@3\nprint pairs[1].weight * 2\nprint tile[5]\nprint "
      "in[128]\n");
  CHECK_CONTAINS(said, "sum at sum.cu:18, block 1, thread 5; warp 0, active lanes 0-31");
  CHECK_CONTAINS(said, "pairs = (Pair[2]) {{id = 69, weight = 0.5}, {id = 7, weight = 1.5}}");
  CHECK_CONTAINS(said, "in[i]@3 = {69, 70, 71}");
  CHECK_CONTAINS(said, "pairs[1].weight * 2 = 3\n");
  CHECK_CONTAINS(said, "tile[5] = <unset>");
  CHECK_CONTAINS(said, "in[128] = <outside the array>");
}

TEST_CASE("a warp steps into a call, and out of it") {
  const std::string said = debuggedSum("tbreak 18\nrun\nstep\nbacktrace\nup\nprint n\ndown\nfinish\nnext\n");
  CHECK_CONTAINS(said, "#0 twice  sum.cu:10\n#1 sum  sum.cu:18");
  CHECK_CONTAINS(said, "n = 128");
  CHECK_CONTAINS(said, "sum at sum.cu:19");
}

TEST_CASE("lanes that have diverged are shown apart") {
  const std::string said = debuggedSum("break 21\nrun\ninfo threads\ndelete\nnext\nlanes pairs[1].id\n");
  CHECK_CONTAINS(said, "lanes 0-7: at sum.cu:21");
  CHECK_CONTAINS(said, "lanes 8-31: at sum.cu:23");
  CHECK_CONTAINS(said, "lane  7, thread 7: -1\n* lane  8, thread 8: 7");
}

TEST_CASE("a watch stops at each write, forwards and backwards, and the result stays right") {
  const std::string said = debuggedSum(
      "start\nwatch tile[1]\ncontinue\ncontinue\nreverse-continue\nprint tile[1] + 1000\ndelete\ncontinue\n");
  CHECK_CONTAINS(said, "thread 1 writes tile[1] = 2\n");
  CHECK_CONTAINS(said, "thread 1 writes tile[1] = 68\n");
  CHECK_CONTAINS(said, "tile[1] + 1000 = 1002");
  CHECK_CONTAINS(said, "4032 12224\nthe program has ended with status 0");
}

TEST_CASE("going back undoes writes to global memory") {
  const std::string said = debuggedSum(
      "break 18 block 1\nrun\nprint in[3] + 0.5\nbreak 17 block 0 thread 0\nreverse-continue\nprint in[3]\n",
      "twice(in[i]);", "++const_cast<float*>(in)[i];");
  CHECK_CONTAINS(said, "in[3] + 0.5 = 4.5");
  CHECK_CONTAINS(said, "in[3] = 3\n");
}

TEST_CASE("a race stops the program, and `other` goes to the earlier access") {
  const std::string said =
      debuggedSum("run\nprint stride\nother\nprint stride + 0\n", "stride];\n    __syncthreads();", "stride];");
  CHECK_CONTAINS(said, "error[race]");
  CHECK_CONTAINS(said, "stride = 16");
  CHECK_CONTAINS(said, "block 0, thread 16; warp 0");
  CHECK_CONTAINS(said, "stride + 0 = 32");
}

TEST_CASE("a finding in host code stops the program too") {
  const std::string said = debuggedSum("run\nprint i\ncontinue\n", "cudaFree(out);", "cudaFree(in);");
  CHECK_CONTAINS(said, "error[invalid-free]");
  CHECK_CONTAINS(said, "stopped in host code");
  CHECK_CONTAINS(said, "the program has ended with status 1");
}

TEST_CASE("a wrong command is explained, and the session goes on") {
  const std::string said =
      debuggedSum("next\nfly\nstart\nbreak 35\nprint nothing\nprint 1 +\nprint 1 / 0\nthread 64\nprint 6 * 7\r\n");
  for (const char* text :
       {"start it with `run`", "no command `fly`", "line 35 has no device code", "no variable `nothing`",
        "cannot read `1 +`", "divides by zero", "no such thread", "6 * 7 = 42"}) {
    CHECK_CONTAINS(said, text);
  }
}

TEST_CASE("a lab is debugged in its first failing case") {
  const Desk desk;
  Desk::write("mine.cu", labFile("1-first-kernels/vector-add/solution.cu", "if (i < n) ", ""));
  const std::string said = debugged(desk, {"vector-add", "mine.cu"}, "run\nprint i == n\n");
  CHECK_CONTAINS(said, "debugging the case \"adds vectors of any length\"");
  CHECK_CONTAINS(said, "i == n = true");
}

TEST_SUITE_END();
