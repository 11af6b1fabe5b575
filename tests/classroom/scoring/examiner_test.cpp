#include "classroom/scoring/examiner.h"

#include "classroom/class_files.h"
#include "classroom/running/machine.h"

TEST_CASE("an assignment is refused if its GPU lacks what a lab needs") {
  using namespace gpulab::classroom;
  Desk desk;
  Assignment assignment = weekWith();
  const gpulab::course::Target mi300 = gpuIn("AMD Instinct MI300X\nmanaged-memory cooperative-launch\nHIP 7.2\n");
  assignment.labs.at(0).lab.needs = {"managed-memory"};
  CHECK_NOTHROW(requireFeatures(assignment, mi300));
  assignment.labs.at(1).lab.needs = {"textures"};
  CHECK_THROWS_WITH(requireFeatures(assignment, mi300),
                    "nobody was graded: the lab transpose needs textures, which AMD Instinct MI300X lacks. Take the "
                    "lab out of week.toml, or set backend = \"sim\" there");
}
