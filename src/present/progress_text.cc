#include "present/progress_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "base/progress.h"

namespace firth {
namespace {

bool is_training(const Progress& progress) {
  return progress.stage == Progress::Stage::kTraining ||
         progress.stage == Progress::Stage::kSampling;
}

std::string stage_text(const Progress& progress) {
  if (!is_training(progress)) return stage_name(progress.stage);
  return fmt::format("{} {}/{}", progress.stage == Progress::Stage::kSampling ? "sweep" : "epoch",
                     std::min(progress.epochs_done + 1, progress.epochs), progress.epochs);
}

std::string figures_text(const Progress& progress) {
  std::vector<std::string> figures;
  if (progress.fraction) figures.push_back(fmt::format("{:3.0f}%", 100 * *progress.fraction));
  if (progress.tokens_per_second > 0)
    figures.push_back(fmt::format("{:.2f}M tokens/s", progress.tokens_per_second / 1e6));
  if (progress.loss) figures.push_back(fmt::format("loss {:.4f}", *progress.loss));
  if (progress.log_likelihood)
    figures.push_back(fmt::format("LL {:.4f}", *progress.log_likelihood));
  if (progress.seconds_left) figures.push_back(duration_text(*progress.seconds_left) + " left");
  return fmt::to_string(fmt::join(figures, "  "));
}

}  // namespace

std::string duration_text(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  if (whole < 100) return fmt::format("{:.1f} s", seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

bool is_worth_showing(const Progress& progress) {
  return !is_training(progress) || progress.tokens_per_second > 0;
}

std::string progress_text(const Progress& progress) {
  if (progress.recall) {
    return fmt::format("the search found {}{:.1f}% of the exact answers",
                       *progress.recall < 1 ? "about " : "", 100 * *progress.recall);
  }
  const std::string figures = figures_text(progress);
  return stage_text(progress) + (figures.empty() ? "" : "  ") + figures;
}

std::string progress_bar(const Progress& progress, int columns) {
  const auto room =
      columns - static_cast<int>((stage_text(progress) + figures_text(progress)).size()) - 4;
  const int width = std::min(30, room / 10 * 10);  // In steps, so that it seldom changes.
  std::string bar;
  if (progress.fraction && width > 0) {
    const auto full = static_cast<std::size_t>(*progress.fraction * width);
    bar = fmt::format("[{:<{}}] ", std::string(full, '='), width);
  }
  return fmt::format("{} {}{}", stage_text(progress), bar, figures_text(progress))
      .substr(0, columns);
}

}  // namespace firth
