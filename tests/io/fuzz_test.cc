#include "../../fuzz/targets.h"
#include "base/fail.h"
#include "support/support.h"

namespace firth {
namespace {

// A short, seeded stand-in for `make fuzz`. Any exception that is not Firth's own fails it.
TEST(Parsers, TakeTheirSeedsAndSurviveChangesToThem) {
  Random random(1, Stream::kTest);
  for (const FuzzTarget& target : fuzz_targets()) {
    const Folder folder;
    std::size_t refused = 0;
    for (const std::string& seed : target.seeds) {
      EXPECT_TRUE(run_fuzz_target(target, seed, folder.path()))
          << target.name << ": " << excerpt(seed);
      for (int trial = 0; trial < 25; ++trial) {
        std::string changed = seed;
        const std::size_t at = random.below(seed.size());
        changed.replace(at, random.below(3), seed, random.below(seed.size()), random.below(3));
        refused += run_fuzz_target(target, changed, folder.path()) ? 0 : 1;
      }
    }
    EXPECT_GT(refused, 0) << target.name;
  }
}

}  // namespace
}  // namespace firth
