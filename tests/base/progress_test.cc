#include "base/progress.h"

#include "support/support.h"

namespace firth {
namespace {

class ProgressReports : public testing::Test {
 protected:
  Progress next_report() {
    for (const std::size_t before = reports.size(); reports.size() == before;)
      Interruption::point();
    return reports.back();
  }

  std::vector<Progress> reports;
  bool go_on = true;
  Monitor monitor = {.on_progress = [this](const Progress& progress) {
    reports.push_back(progress);
    return go_on;
  }};
};

TEST_F(ProgressReports, FollowTheOutermostCounter) {
  const ProgressReporter reporter(monitor, Progress::Stage::kWriting);
  {
    ProgressCounter outer(Progress::Stage::kScoring, 8);
    ProgressCounter inner(Progress::Stage::kSearching, 2);
    outer.add(2);
    inner.add();
    const Progress counted = next_report();
    EXPECT_EQ(counted.stage, Progress::Stage::kScoring);
    EXPECT_EQ(counted.fraction, 0.25);
    EXPECT_GT(counted.seconds_left, 0);
  }
  const Progress uncounted = next_report();
  EXPECT_EQ(uncounted.stage, Progress::Stage::kWriting);
  EXPECT_FALSE(uncounted.fraction);
}

TEST_F(ProgressReports, StopTheJobWhenTheMonitorAsks) {
  const ProgressReporter reporter(monitor, Progress::Stage::kAligning);
  go_on = false;
  EXPECT_EQ(message_of<Interrupted>([this] { next_report(); }), "stopped while aligning");
}

}  // namespace
}  // namespace firth
