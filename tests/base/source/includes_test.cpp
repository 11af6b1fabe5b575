#include "base/source/includes.h"

#include "support/checks.h"

using namespace gpulab;

TEST_CASE("a header is known by its suffix") {
  for (const char* name : {"a.h", "b/A.CUH", "a.hpp", "a.hh", "a.inc", "a.inl"}) CHECK(isHeaderName(name));
  for (const char* name : {"a.cu", "a.sh", "a.h.bak", "h"}) CHECK(!isHeaderName(name));
}

TEST_CASE("only real includes with quotes are found") {
  CHECK(quotedIncludes("#include \"a.h\"\r\n  #  include\"b c.h\" // \"x.h\"\n#include <x.h> // \"x.h\"\n"
                       "// #include \"x.h\"\n/*\n#include \"x.h\"\n*/ R\"(\n#include \"x.h\"\n)\"\n"
                       "#pragma message \"include\"\n#include \"x.h") == std::vector<std::string_view>{"a.h", "b c.h"});
}

TEST_CASE("includes are followed through cycles, but not out of the folder") {
  ScratchFolder scratch;
  Path folder = scratch.path() / "work";
  makeFolder(folder / "lab");
  writeFile(folder / "lab/main.cu", "#include \"../a.h\"\n#include \"gpu/gpu.h\"\n");
  writeFile(folder / "a.h", "#include \"lab/b.inl\"\n#include \"../far.h\"\n");
  writeFile(folder / "lab/b.inl", "#include \"" + (folder / "a.h").string() + "\"\n");
  writeFile(folder / "unused.h", "");
  writeFile(scratch.path() / "far.h", "#include \"work/unused.h\"\n");

  IncludedFiles found = followIncludes(folder / ".", {"lab/main.cu", "absent.cu"});
  CHECK(found.inside == std::set<Path>{"a.h", "lab/b.inl", "lab/main.cu"});
  REQUIRE(found.outside.size() == 1);
  CHECK(found.outside[0].includer == "a.h");
  CHECK(found.outside[0].written == "../far.h");
}
