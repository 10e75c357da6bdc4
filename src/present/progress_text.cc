#include "present/progress_text.h"

#include <fmt/format.h>

#include <algorithm>

namespace firth {
namespace {

std::string stage_text(const Progress& progress) {
  if (progress.stage == Progress::Stage::kReading) return "reading";
  if (progress.stage == Progress::Stage::kInferring) return "inferring";
  return fmt::format("{} {}/{}", progress.stage == Progress::Stage::kSampling ? "sweep" : "epoch",
                     std::min(progress.epochs_done + 1, progress.epochs), progress.epochs);
}

std::string figures_text(const Progress& progress) {
  std::string text = progress.fraction ? fmt::format("{:3.0f}%  ", 100 * *progress.fraction) : "";
  text += fmt::format("{:.2f}M tokens/s", progress.tokens_per_second / 1e6);
  if (progress.loss) text += fmt::format("  loss {:.4f}", *progress.loss);
  if (progress.log_likelihood) text += fmt::format("  LL {:.4f}", *progress.log_likelihood);
  if (progress.seconds_left)
    text += fmt::format("  {} left", duration_text(*progress.seconds_left));
  return text;
}

}  // namespace

std::string duration_text(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  if (whole < 100) return fmt::format("{:.1f} s", seconds);
  if (whole < 3600) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
}

std::string progress_text(const Progress& progress) {
  return stage_text(progress) + "  " + figures_text(progress);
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
